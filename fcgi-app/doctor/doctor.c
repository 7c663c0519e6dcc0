#include "doctor/doctor.h"

#include <stdio.h>

#include "doctor/visit.h"

void visit_report(struct visit *visit, enum verdict verdict, const char *subject,
                  const char *format, ...)
{
    const char *const marks[] = {[SOUND] = "ok", [NOTE] = "note", [FAULT] = "FAULT"};
    va_list args;

    printf("%-6s %-9s ", marks[verdict], subject);
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    putchar('\n');
    fflush(stdout);
    visit->faults += verdict == FAULT;
}

int doctor_visit(const Settings *settings)
{
    g_autoptr(Db) db = db_new(settings->database_url, "shopdesk-admin");
    struct visit visit = {settings, db};

    /* The stream goes first, since it makes an agent worker connect and so show its login. */
    if (check_schema(&visit)) {
        check_stream(&visit);
        check_database(&visit);
        check_platform(&visit);
    }
    check_search(&visit);
    check_models(&visit);
    check_mail(&visit);
    check_ocr(&visit);
    return visit.faults;
}
