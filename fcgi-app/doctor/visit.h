/* What the doctor's checks share. Each check reports its own findings. */
#pragma once

#include "base/settings.h"
#include "db/db.h"

enum verdict {
    SOUND,
    NOTE, /* it works, though not as well as it could */
    FAULT,
};

struct visit {
    const Settings *settings;
    Db *db; /* the owner's login */
    int faults;
};

G_GNUC_PRINTF(4, 5)
void visit_report(struct visit *visit, enum verdict verdict, const char *subject,
                  const char *format, ...);

/* Whether the database can be examined further. */
bool check_schema(struct visit *visit);
void check_database(struct visit *visit);
void check_platform(struct visit *visit);
void check_stream(struct visit *visit);
void check_search(struct visit *visit);
void check_models(struct visit *visit);
void check_mail(struct visit *visit);
void check_ocr(struct visit *visit);
