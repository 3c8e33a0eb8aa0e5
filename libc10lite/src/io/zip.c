/* Reading the directory of a zip archive, whose records PKWARE's APPNOTE lays out. */
#include "io/zip.h"

#include "base/memory.h"
#include "io/file_errors.h"

#include <string.h>

/* The sizes of the records, without their parts of variable length. */
enum { LOCAL_BYTES = 30, ENTRY_BYTES = 46, END_BYTES = 22, END64_BYTES = 56, LOCATOR_BYTES = 20 };
enum { MAX_COMMENT_BYTES = 0xFFFF, ZIP64_FIELD = 1, ENCRYPTED_FLAG = 1, STORED_METHOD = 0 };

typedef struct zip_directory {
    uint64_t offset, bytes, count;
} zip_directory;

/* What the directory says of a member. */
typedef struct zip_entry {
    const char *name;
    uint64_t name_bytes, inflated_bytes, stored_bytes, local_offset;
    bool is_compressed, is_encrypted;
} zip_entry;

static c10l_status fail_damaged(const char *cause) {
    return c10l_fail(C10L_ERROR_FORMAT, "the zip archive is damaged: %s", cause);
}

static c10l_status fail_member(const char *name, const char *cause) {
    return c10l_fail(C10L_ERROR_FORMAT, "the zip archive is damaged: member %s %s",
                     c10i_quote(name).chars, cause);
}

static bool lies_within(uint64_t offset, uint64_t bytes, uint64_t limit) {
    return offset <= limit && bytes <= limit - offset;
}

static bool has_signature(const char *record, const char *signature) {
    return memcmp(record, signature, 4) == 0;
}

static c10l_status check_start(const char *data, int64_t bytes) {
    if (bytes == 0)
        return c10l_fail(C10L_ERROR_FORMAT, "the file is empty");
    if (bytes >= 4 && (has_signature(data, "PK\3\4") || has_signature(data, "PK\5\6")))
        return C10L_OK;
    const char *kind = c10i_identify_foreign(data, bytes);
    return c10l_fail(C10L_ERROR_FORMAT, "this is no zip archive%s%s", kind ? " but " : "",
                     kind ? kind : "");
}

/* The end record's comment must reach the end of the file. Otherwise a file that is cut short could
 * pass for an archive among its members. Gives -1 if there is none. */
static int64_t find_end_record(const char *data, int64_t bytes) {
    for (int64_t comment = 0; comment <= c10i_min(bytes - END_BYTES, MAX_COMMENT_BYTES);
         comment++) {
        const char *record = data + bytes - END_BYTES - comment;
        if (has_signature(record, "PK\5\6") &&
            c10i_little_endian(record + 20, 2) == (uint64_t)comment)
            return record - data;
    }
    return -1;
}

static c10l_status find_directory(const char *data, int64_t bytes, zip_directory *found) {
    const int64_t end = find_end_record(data, bytes);
    if (end < 0)
        return c10l_fail(C10L_ERROR_FORMAT,
                         "the zip archive is cut short, or has bytes added at its end");
    const char *record = data + end;
    *found = (zip_directory){.count = c10i_little_endian(record + 10, 2),
                             .bytes = c10i_little_endian(record + 12, 4),
                             .offset = c10i_little_endian(record + 16, 4)};
    if (end >= LOCATOR_BYTES && has_signature(record - LOCATOR_BYTES, "PK\6\7")) {
        const uint64_t end64 = c10i_little_endian(record - LOCATOR_BYTES + 8, 8);
        if (!lies_within(end64, END64_BYTES, (uint64_t)end) ||
            !has_signature(data + end64, "PK\6\6"))
            return fail_damaged("its zip64 end record is missing");
        record = data + end64;
        *found = (zip_directory){.count = c10i_little_endian(record + 32, 8),
                                 .bytes = c10i_little_endian(record + 40, 8),
                                 .offset = c10i_little_endian(record + 48, 8)};
    }
    if (!lies_within(found->offset, found->bytes, (uint64_t)(record - data)))
        return fail_damaged("its directory lies outside it");
    if (found->count > found->bytes / ENTRY_BYTES)
        return fail_damaged("its directory is too short for its count of members");
    return C10L_OK;
}

/* A number too large for the entry is all ones there, and is found in its zip64 field. One that is
 * missing stays as it is, and fails the checks of bounds. */
static void read_large_numbers(zip_entry *entry, const char *fields, uint64_t bytes) {
    uint64_t *const numbers[] = {&entry->inflated_bytes, &entry->stored_bytes,
                                 &entry->local_offset};
    for (uint64_t at = 0, end; at + 4 <= bytes; at = end) {
        end = at + 4 + c10i_little_endian(fields + at + 2, 2);
        if (end > bytes || c10i_little_endian(fields + at, 2) != ZIP64_FIELD)
            continue;
        at += 4;
        for (int i = 0; i < C10I_COUNT_OF(numbers) && at + 8 <= end; i++) {
            if (*numbers[i] == UINT32_MAX) {
                *numbers[i] = c10i_little_endian(fields + at, 8);
                at += 8;
            }
        }
    }
}

/* Takes the first entry off `rest`. */
static c10l_status take_entry(const char *data, zip_directory *rest, zip_entry *taken) {
    const char *record = data + rest->offset;
    if (rest->bytes < ENTRY_BYTES || !has_signature(record, "PK\1\2"))
        return fail_damaged("an entry of its directory is missing");
    *taken = (zip_entry){
        .is_encrypted = c10i_little_endian(record + 8, 2) & ENCRYPTED_FLAG,
        .is_compressed = c10i_little_endian(record + 10, 2) != STORED_METHOD,
        .stored_bytes = c10i_little_endian(record + 20, 4),
        .inflated_bytes = c10i_little_endian(record + 24, 4),
        .name_bytes = c10i_little_endian(record + 28, 2),
        .local_offset = c10i_little_endian(record + 42, 4),
        .name = record + ENTRY_BYTES,
    };
    const uint64_t field_bytes = c10i_little_endian(record + 30, 2);
    const uint64_t comment_bytes = c10i_little_endian(record + 32, 2);
    const uint64_t bytes = ENTRY_BYTES + taken->name_bytes + field_bytes + comment_bytes;
    if (bytes > rest->bytes)
        return fail_damaged("an entry runs past the end of its directory");
    if (taken->name_bytes == 0 || memchr(taken->name, '\0', taken->name_bytes))
        return fail_damaged("a member's name is empty or has a NUL");
    read_large_numbers(taken, taken->name + taken->name_bytes, field_bytes);
    rest->offset += bytes;
    rest->bytes -= bytes;
    return C10L_OK;
}

/* Finds the data behind the member's local header. Both must lie within `limit`. */
static c10l_status locate(c10i_zip_member *member, const zip_entry *entry, char *data,
                          uint64_t limit) {
    if (entry->is_encrypted)
        return c10l_fail(C10L_ERROR_FORMAT, "the zip archive is encrypted");
    if (!entry->is_compressed && entry->stored_bytes != entry->inflated_bytes)
        return fail_member(member->name, "has two sizes");
    if (!lies_within(entry->local_offset, LOCAL_BYTES + entry->name_bytes, limit))
        return fail_member(member->name, "lies outside it");
    const char *record = data + entry->local_offset;
    if (!has_signature(record, "PK\3\4") ||
        c10i_little_endian(record + 26, 2) != entry->name_bytes ||
        memcmp(record + LOCAL_BYTES, entry->name, entry->name_bytes) != 0)
        return fail_member(member->name, "is not where the directory says");
    const uint64_t offset =
        entry->local_offset + LOCAL_BYTES + entry->name_bytes + c10i_little_endian(record + 28, 2);
    if (!lies_within(offset, entry->stored_bytes, limit))
        return fail_member(member->name, "lies outside it");
    member->data = data + offset;
    member->bytes = (int64_t)entry->stored_bytes;
    member->is_compressed = entry->is_compressed;
    return C10L_OK;
}

static bool is_clutter(const char *name) {
    const char *slash = strrchr(name, '/');
    const char *base = slash ? slash + 1 : name;
    return !*base || strcmp(base, ".DS_Store") == 0 || strncmp(name, "__MACOSX/", 9) == 0;
}

static c10l_status read_members(c10i_zip *zip, char *data, zip_directory rest) {
    const uint64_t limit = rest.offset;
    zip->members = c10i_calloc(rest.count, sizeof *zip->members);
    C10I_TRY(c10i_status_of(zip->members));
    char *name = zip->names = c10i_malloc(rest.bytes);
    C10I_TRY(c10i_status_of(name));
    for (uint64_t i = 0; i < rest.count; i++) {
        zip_entry entry = {0};
        C10I_TRY(take_entry(data, &rest, &entry));
        /* Some tools on Windows write backslashes. */
        for (uint64_t j = 0; j < entry.name_bytes; j++)
            name[j] = (char)(entry.name[j] == '\\' ? '/' : entry.name[j]);
        name[entry.name_bytes] = '\0';
        if (is_clutter(name))
            continue;
        c10i_zip_member *member = &zip->members[zip->count++];
        member->name = name;
        name += entry.name_bytes + 1;
        C10I_TRY(locate(member, &entry, data, limit));
    }
    return rest.bytes == 0 ? C10L_OK : fail_damaged("its directory has more than it counts");
}

static int compare_places(const void *a, const void *b) {
    const c10i_zip_member *x = a, *y = b;
    return (x->data > y->data) - (x->data < y->data);
}

static int compare_names(const void *a, const void *b) {
    const c10i_zip_member *x = a, *y = b;
    return strcmp(x->name, y->name);
}

/* Leaves the members sorted by name. */
static c10l_status check_distinct(c10i_zip *zip) {
    c10i_zip_member *members = zip->members;
    qsort(members, (size_t)zip->count, sizeof *members, compare_places);
    for (int64_t i = 1; i < zip->count; i++) {
        if (members[i].data - members[i - 1].data < members[i - 1].bytes + LOCAL_BYTES)
            return fail_member(members[i].name, "overlaps another");
    }
    qsort(members, (size_t)zip->count, sizeof *members, compare_names);
    for (int64_t i = 1; i < zip->count; i++) {
        if (compare_names(&members[i - 1], &members[i]) == 0)
            return fail_member(members[i].name, "comes twice");
    }
    return C10L_OK;
}

static void strip_top_folder(c10i_zip *zip) {
    if (zip->count == 0)
        return;
    /* What the first and last names in order begin with, all do. */
    const char *first = zip->members[0].name, *last = zip->members[zip->count - 1].name;
    const size_t length = strcspn(first, "/") + 1;
    if (first[length - 1] != '/' || strncmp(first, last, length) != 0)
        return;
    for (int64_t i = 0; i < zip->count; i++)
        zip->members[i].name += length;
}

static c10l_status read_archive(c10i_zip *zip, char *data, int64_t bytes) {
    zip_directory directory = {0};
    C10I_TRY(check_start(data, bytes));
    C10I_TRY(find_directory(data, bytes, &directory));
    C10I_TRY(read_members(zip, data, directory));
    C10I_TRY(check_distinct(zip));
    strip_top_folder(zip);
    return C10L_OK;
}

c10l_status c10i_zip_read(c10i_zip *zip, char *data, int64_t bytes) {
    *zip = (c10i_zip){0};
    const c10l_status status = read_archive(zip, data, bytes);
    if (status != C10L_OK)
        c10i_zip_clear(zip);
    return status;
}

void c10i_zip_clear(c10i_zip *zip) {
    free(zip->members);
    free(zip->names);
    *zip = (c10i_zip){0};
}

const c10i_zip_member *c10i_zip_find(const c10i_zip *zip, const char *name) {
    if (zip->count == 0)
        return NULL;
    const c10i_zip_member key = {.name = name};
    return bsearch(&key, zip->members, (size_t)zip->count, sizeof key, compare_names);
}

const c10i_zip_member *c10i_zip_require(const c10i_zip *zip, const char *name) {
    const c10i_zip_member *member = c10i_zip_find(zip, name);
    if (!member)
        return c10i_fail_null(C10L_ERROR_FORMAT, "the archive has no member %s",
                              c10i_quote(name).chars);
    if (member->is_compressed)
        return c10i_fail_null(C10L_ERROR_FORMAT,
                              "member %s is compressed; unpack the archive, and zip it again "
                              "without compression, as 'zip -0 -r' does",
                              c10i_quote(name).chars);
    return member;
}
