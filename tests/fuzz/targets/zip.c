/* The reader of zip archives. */
#include "io/zip.h"

#include "harness.h"
#include "support/zip_writer.h"

#include <stdlib.h>

static void check_members(const c10i_zip *zip, char *archive, size_t size) {
    memset(archive, 0, size);
    for (int64_t i = 0; i < zip->count; i++) {
        const c10i_zip_member *member = &zip->members[i];
        expect(c10i_zip_find(zip, member->name) == member, "each member under its name");
        expect(check_outcome(c10i_zip_require(zip, member->name)) != member->is_compressed,
               "a member unless it is compressed");
        expect(member->data >= archive && member->bytes >= 0 &&
                   member->bytes <= archive + size - member->data,
               "data within the archive");
        for (int64_t j = 0; j < member->bytes; j++)
            expect(member->data[j]++ == 0, "no byte in two members");
    }
}

static bool run(const char *input, size_t size) {
    char *archive = malloc(size ? size : 1); /* with no 0 after it, which would hide an overrun */
    expect(archive, "memory for an archive");
    memcpy(archive, input, size);
    c10i_zip zip;
    const c10l_status status = c10i_zip_read(&zip, archive, (int64_t)size);
    expect(status == C10L_OK || status == C10L_ERROR_FORMAT, "little memory for a small file");
    expect(memcmp(archive, input, size) == 0, "no write to the archive");
    const bool accepted = check_outcome(status == C10L_OK);
    check_members(&zip, archive, size);
    c10i_zip_clear(&zip);
    free(archive);
    return accepted;
}

static void build_seeds(input_visitor visit) {
    const zip_part parts[] = {{"m/a", "first", 5}, {"m/data/0", "", 0}};
    char archive[1024];
    for (int is_zip64 = 0; is_zip64 < 2; is_zip64++)
        visit(archive, write_zip(archive, parts, 2, (zip_style){.is_zip64 = is_zip64}));
}

const target zip_target = {.name = "zip", .run = run, .build_seeds = build_seeds};
