#include "formats/xml_reader.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

static void advance(XmlReader *xml, size_t length) {
    for (; length; length--)
        xml->importer->line += *xml->next++ == '\n';
}

static void skip_past(XmlReader *xml, const char *end_mark) {
    while (*xml->next && !text_starts_with(xml->next, end_mark))
        advance(xml, 1);
    if (!*xml->next)
        importer_refuse(xml->importer, "the XML ends before '%s'", end_mark);
    advance(xml, strlen(end_mark));
}

/* Returns the ASCII character that the reference at `text` stands for, or 0 if it is no such reference. */
static char decode_reference(const char *text) {
    static const char *const names[] = {"&&amp;", "<&lt;", ">&gt;", "\"&quot;", "'&apos;"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_starts_with(text, names[i] + 1))
            return names[i][0];
    char *end = nullptr;
    long code = text[1] != '#' ? 0 : strtol(text + 2 + (text[2] == 'x'), &end, text[2] == 'x' ? 16 : 10);
    return (char)(code > 0 && code < 128 && *end == ';' ? code : 0);
}

/* Reads up to any character of `stops`, decodes references, and trims blanks. */
static char *read_until(XmlReader *xml, const char *stops) {
    advance(xml, strspn(xml->next, BLANKS));
    size_t length = strcspn(xml->next, stops);
    char *text = arena_bytes(&xml->importer->arena, xml->next, length), *end = text;
    advance(xml, length);
    for (const char *letter = text; *letter; letter++) {
        char decoded = (char)(*letter == '&' ? decode_reference(letter) : 0);
        *end++ = (char)(decoded ? decoded : *letter);
        letter += decoded ? strcspn(letter, ";") : 0;
    }
    while (end > text && strchr(BLANKS, end[-1]))
        end--;
    *end = '\0';
    return text;
}

static void expect_one_of(XmlReader *xml, const char *letters) {
    advance(xml, strspn(xml->next, BLANKS));
    if (!*xml->next || !strchr(letters, *xml->next))
        importer_refuse(xml->importer, "the XML is malformed or cut short: %c is missing", *letters);
    advance(xml, 1);
}

static void read_attributes(XmlReader *xml, XmlElement *element) {
    for (;; element->attribute_count++) {
        const char *name = read_until(xml, BLANKS "=/>");
        if (!*name)
            return;
        if (element->attribute_count == XML_MOST_ATTRIBUTES)
            importer_refuse(xml->importer, "an element has more than %zu attributes", XML_MOST_ATTRIBUTES);
        expect_one_of(xml, "=");
        expect_one_of(xml, "\"'");
        char quote[] = {xml->next[-1], '\0'};
        element->attributes[element->attribute_count].name = name;
        element->attributes[element->attribute_count].value = read_until(xml, quote);
        expect_one_of(xml, quote);
    }
}

static void read_start_tag(XmlReader *xml, XmlElement *element) {
    *element = (XmlElement){.name = read_until(xml, BLANKS "/>"), .text = "", .depth = xml->depth};
    read_attributes(xml, element);
    bool is_empty = *xml->next == '/';
    advance(xml, is_empty);
    expect_one_of(xml, ">");
    if (is_empty)
        return;
    if (xml->depth == XML_MOST_DEPTH)
        importer_refuse(xml->importer, "the XML has more than %zu levels", XML_MOST_DEPTH);
    xml->open[xml->depth++] = element->name;
    element->text = read_until(xml, "<");
}

static void read_end_tag(XmlReader *xml) {
    advance(xml, 1);
    const char *name = read_until(xml, ">");
    if (!xml->depth || !text_equal(xml->open[--xml->depth], name))
        importer_refuse(xml->importer, "the XML is malformed: </%.40s> has no matching start tag", name);
    expect_one_of(xml, ">");
}

bool xml_reader_next(XmlReader *xml, XmlElement *element) {
    for (advance(xml, strcspn(xml->next, "<")); *xml->next; advance(xml, strcspn(xml->next, "<"))) {
        advance(xml, 1);
        if (*xml->next == '?' || *xml->next == '!') {
            skip_past(xml, text_starts_with(xml->next, "!--") ? "-->" : ">");
        } else if (*xml->next == '/') {
            read_end_tag(xml);
        } else {
            read_start_tag(xml, element);
            return true;
        }
    }
    if (xml->depth)
        importer_refuse(xml->importer, "the XML ends inside <%.40s>", xml->open[xml->depth - 1]);
    return false;
}

const char *xml_reader_attribute(const XmlElement *element, const char *name) {
    for (size_t i = 0; i < element->attribute_count; i++)
        if (text_equal(element->attributes[i].name, name))
            return element->attributes[i].value;
    return nullptr;
}
