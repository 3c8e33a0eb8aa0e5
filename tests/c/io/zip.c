/* Archives from other writers, and those over 4 GB, are tested in tests/py/io. */
#include "io/zip.h"

#include "support/test.h"
#include "support/zip_writer.h"

#include <string.h>

enum { ENTRY_BYTES = 46, END_BYTES = 22 };

typedef struct archive {
    char data[1024];
    int64_t bytes;
} archive;

static archive archive_of(const zip_part *parts, int count, bool is_zip64) {
    archive made = {0};
    made.bytes = (int64_t)write_zip(made.data, parts, count, (zip_style){.is_zip64 = is_zip64});
    return made;
}

static archive sample(bool is_zip64) {
    const zip_part parts[] = {{"m/b", "second", 6}, {"m/a", "first", 5}, {"m/c/d", "", 0}};
    return archive_of(parts, COUNT_OF(parts), is_zip64);
}

/* The directory's entry for m/b, in a sample that is not zip64. */
static char *first_entry(archive *file) {
    return file->data + c10i_little_endian(file->data + file->bytes - 6, 4);
}

static bool is_refused(archive file) {
    c10i_zip zip;
    const c10l_status status = c10i_zip_read(&zip, file.data, file.bytes);
    c10i_zip_clear(&zip);
    return status != C10L_OK;
}

TEST(zip_lists_its_members_in_order_below_the_top_folder) {
    for (int is_zip64 = 0; is_zip64 < 2; is_zip64++) {
        archive file = sample(is_zip64);
        c10i_zip zip;
        CHECK_OK(c10i_zip_read(&zip, file.data, file.bytes));
        CHECK_EQ(zip.count, 3);
        CHECK(strcmp(zip.members[0].name, "a") == 0 && strcmp(zip.members[2].name, "c/d") == 0);
        const c10i_zip_member *member = c10i_zip_require(&zip, "b");
        CHECK(member && member->bytes == 6 && memcmp(member->data, "second", 6) == 0);
        CHECK(!c10i_zip_find(&zip, "m/b"));
        CHECK_ERROR(!c10i_zip_require(&zip, "c"), C10L_ERROR_FORMAT, "has no member 'c'");
        c10i_zip_clear(&zip);
    }
}

TEST(zip_passes_over_what_archivers_add) {
    const zip_part parts[] = {
        {"m/", "", 0}, {"__MACOSX/m/._a", "x", 1}, {".DS_Store", "x", 1}, {"m\\a", "x", 1}};
    archive file = archive_of(parts, COUNT_OF(parts), false);
    c10i_zip zip;
    CHECK_OK(c10i_zip_read(&zip, file.data, file.bytes));
    CHECK(zip.count == 1 && c10i_zip_find(&zip, "a"));
    c10i_zip_clear(&zip);
}

TEST(zip_keeps_the_folders_if_there_are_several) {
    archive file = archive_of((zip_part[]){{"m/a", "", 0}, {"mm/a", "", 0}}, 2, false);
    c10i_zip zip;
    CHECK_OK(c10i_zip_read(&zip, file.data, file.bytes));
    CHECK(c10i_zip_find(&zip, "m/a") && c10i_zip_find(&zip, "mm/a"));
    c10i_zip_clear(&zip);
}

TEST(zip_tells_a_foreign_file_from_one_that_is_cut_short) {
    CHECK_ERROR(is_refused((archive){"", 0}), C10L_ERROR_FORMAT, "is empty");
    CHECK_ERROR(is_refused((archive){"PK", 2}), C10L_ERROR_FORMAT, "no zip archive");
    CHECK_ERROR(is_refused((archive){"version https://git-lfs", 23}), C10L_ERROR_FORMAT,
                "no zip archive but a Git LFS pointer");
    archive file = sample(true);
    while (--file.bytes >= 4)
        CHECK_ERROR(is_refused(file), C10L_ERROR_FORMAT, "cut short");
}

TEST(zip_names_the_damage) {
    static const struct {
        int offset; /* from the first entry */
        char byte;
        const char *message;
    } cases[] = {
        {0, 'x', "an entry of its directory is missing"},
        {8, 1, "encrypted"},
        {20, 7, "'m/b' has two sizes"},
        {29, 1, "runs past the end"},
        {42, 1, "'m/b' is not where"},
        {45, 1, "'m/b' lies outside"},
        {ENTRY_BYTES, 0, "has a NUL"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        archive file = sample(false);
        first_entry(&file)[cases[i].offset] = cases[i].byte;
        CHECK_ERROR(is_refused(file), C10L_ERROR_FORMAT, cases[i].message);
    }
    archive file = sample(false);
    first_entry(&file)[20] = first_entry(&file)[24] = 66;
    CHECK_ERROR(is_refused(file), C10L_ERROR_FORMAT, "'m/a' overlaps another");
    file = sample(false);
    file.data[file.bytes - END_BYTES + 10] = 2;
    CHECK_ERROR(is_refused(file), C10L_ERROR_FORMAT, "more than it counts");
    file.data[file.bytes - END_BYTES + 10] = 100;
    CHECK_ERROR(is_refused(file), C10L_ERROR_FORMAT, "too short for its count");
    CHECK_ERROR(is_refused(archive_of((zip_part[]){{"a", "", 0}, {"a", "", 0}}, 2, false)),
                C10L_ERROR_FORMAT, "'a' comes twice");
}

TEST(zip_refuses_a_compressed_member_only_when_it_is_required) {
    archive file = sample(false);
    first_entry(&file)[10] = 8;
    c10i_zip zip;
    CHECK_OK(c10i_zip_read(&zip, file.data, file.bytes));
    CHECK(c10i_zip_require(&zip, "a") && c10i_zip_find(&zip, "b")->is_compressed);
    CHECK_ERROR(!c10i_zip_require(&zip, "b"), C10L_ERROR_FORMAT, "'b' is compressed");
    c10i_zip_clear(&zip);
}
