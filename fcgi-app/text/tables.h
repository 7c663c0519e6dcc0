/* The tables that text/ builds from ICU on first use. */
#pragma once

/* Builds them now. A process that is about to fork does so, and its children share them. */
void text_build_tables(void);
