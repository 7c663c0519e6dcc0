/* The files that ship with the program: sql/, static/, nginx/ and data/. */
#pragma once

/* The absolute path of one of them, in the installed copy or the checkout that holds the binary. */
char *share_path(const char *relative);
