#include "zip_writer.h"

#include <stdint.h>
#include <string.h>

enum { ALIGNMENT = 64, LOCAL_BYTES = 30, ZIP64_FIELD_BYTES = 28 };

typedef struct writer {
    char *archive;
    size_t at;
} writer;

static void put_bytes(writer *out, const void *data, size_t bytes) {
    if (out->archive && bytes > 0)
        memcpy(out->archive + out->at, data, bytes);
    out->at += bytes;
}

static void put_number(writer *out, uint64_t value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++, value >>= 8)
        put_bytes(out, &(uint8_t){(uint8_t)value}, 1);
}

static void put_member(writer *out, const zip_part *part, zip_style style) {
    const size_t name_bytes = strlen(part->name);
    const size_t padding = (style.misalignment - (out->at + LOCAL_BYTES + name_bytes)) % ALIGNMENT;
    put_bytes(out, "PK\3\4", 4);
    put_number(out, 0, 22);
    put_number(out, name_bytes, 2);
    put_number(out, padding, 2);
    put_bytes(out, part->name, name_bytes);
    put_number(out, 0, padding);
    put_bytes(out, part->data, part->bytes);
}

static void put_entry(writer *out, const zip_part *part, size_t offset, bool is_zip64) {
    const uint64_t escape = is_zip64 ? UINT64_MAX : 0;
    put_bytes(out, "PK\1\2", 4);
    put_number(out, 0, 16);
    put_number(out, part->bytes | escape, 4);
    put_number(out, part->bytes | escape, 4);
    put_number(out, strlen(part->name), 2);
    put_number(out, is_zip64 ? ZIP64_FIELD_BYTES : 0, 2);
    put_number(out, 0, 10);
    put_number(out, offset | escape, 4);
    put_bytes(out, part->name, strlen(part->name));
    if (is_zip64) {
        put_number(out, 1, 2);
        put_number(out, ZIP64_FIELD_BYTES - 4, 2);
        put_number(out, part->bytes, 8);
        put_number(out, part->bytes, 8);
        put_number(out, offset, 8);
    }
}

static void put_end(writer *out, size_t directory, int count, bool is_zip64) {
    const uint64_t escape = is_zip64 ? UINT64_MAX : 0;
    const size_t end = out->at;
    if (is_zip64) {
        put_bytes(out, "PK\6\6", 4);
        put_number(out, 44, 20);
        put_number(out, count, 8);
        put_number(out, count, 8);
        put_number(out, end - directory, 8);
        put_number(out, directory, 8);
        put_bytes(out, "PK\6\7\0\0\0\0", 8);
        put_number(out, end, 8);
        put_number(out, 1, 4);
    }
    put_bytes(out, "PK\5\6\0\0\0\0", 8);
    put_number(out, count | escape, 2);
    put_number(out, count | escape, 2);
    put_number(out, (end - directory) | escape, 4);
    put_number(out, directory | escape, 4);
    put_number(out, 0, 2);
}

size_t write_zip(char *archive, const zip_part *parts, int count, zip_style style) {
    writer out = {archive, 0};
    for (int i = 0; i < count; i++)
        put_member(&out, &parts[i], style);
    const size_t directory = out.at;
    writer measure = {NULL, 0};
    for (int i = 0; i < count; i++) {
        put_entry(&out, &parts[i], measure.at, style.is_zip64);
        put_member(&measure, &parts[i], style);
    }
    put_end(&out, directory, count, style.is_zip64);
    return out.at;
}
