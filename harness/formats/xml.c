#include "formats/xml.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

static void advance(Xml *xml, size_t length) {
    for (; length; length--)
        xml->importer->line += *xml->next++ == '\n';
}

static void pass(Xml *xml, const char *end_mark) {
    while (*xml->next && !text_starts_with(xml->next, end_mark))
        advance(xml, 1);
    if (!*xml->next)
        importer_refuse(xml->importer, "the XML ends before '%s'", end_mark);
    advance(xml, strlen(end_mark));
}

/* The ASCII character that the reference at `text` stands for, else the ampersand itself. */
static char referenced(const char *text) {
    static const char *const names[] = {"&&amp;", "<&lt;", ">&gt;", "\"&quot;", "'&apos;"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_starts_with(text, names[i] + 1))
            return names[i][0];
    char *end = nullptr;
    long code = text[1] != '#' ? 0 : strtol(text + 2 + (text[2] == 'x'), &end, text[2] == 'x' ? 16 : 10);
    return (char)(code > 0 && code < 128 && *end == ';' ? code : 0);
}

/* Up to any of `stops`, with references resolved and the blanks around it dropped. */
static char *take(Xml *xml, const char *stops) {
    advance(xml, strspn(xml->next, BLANKS));
    size_t length = strcspn(xml->next, stops);
    char *text = arena_bytes(&xml->importer->arena, xml->next, length), *end = text;
    advance(xml, length);
    for (const char *letter = text; *letter; letter++) {
        char meant = (char)(*letter == '&' ? referenced(letter) : 0);
        *end++ = (char)(meant ? meant : *letter);
        letter += meant ? strcspn(letter, ";") : 0;
    }
    while (end > text && strchr(BLANKS, end[-1]))
        end--;
    *end = '\0';
    return text;
}

static void expect(Xml *xml, const char *letters) {
    advance(xml, strspn(xml->next, BLANKS));
    if (!*xml->next || !strchr(letters, *xml->next))
        importer_refuse(xml->importer, "the XML is malformed or cut short: %c is missing", *letters);
    advance(xml, 1);
}

static void read_attributes(Xml *xml, XmlElement *element) {
    for (;; element->attribute_count++) {
        const char *name = take(xml, BLANKS "=/>");
        if (!*name)
            return;
        if (element->attribute_count == XML_MOST_ATTRIBUTES)
            importer_refuse(xml->importer, "an element has more than %d attributes", XML_MOST_ATTRIBUTES);
        expect(xml, "=");
        expect(xml, "\"'");
        char quote[] = {xml->next[-1], '\0'};
        element->attributes[element->attribute_count].name = name;
        element->attributes[element->attribute_count].value = take(xml, quote);
        expect(xml, quote);
    }
}

static void read_start(Xml *xml, XmlElement *element) {
    *element = (XmlElement){.name = take(xml, BLANKS "/>"), .text = "", .depth = xml->depth};
    read_attributes(xml, element);
    bool is_empty = *xml->next == '/';
    advance(xml, is_empty);
    expect(xml, ">");
    if (is_empty)
        return;
    if (xml->depth == XML_MOST_DEPTH)
        importer_refuse(xml->importer, "the XML has more than %d levels", XML_MOST_DEPTH);
    xml->open[xml->depth++] = element->name;
    element->text = take(xml, "<");
}

static void read_end(Xml *xml) {
    advance(xml, 1);
    const char *name = take(xml, ">");
    if (!xml->depth || !text_equal(xml->open[--xml->depth], name))
        importer_refuse(xml->importer, "the XML is malformed: </%.40s> closes nothing", name);
    expect(xml, ">");
}

bool xml_next(Xml *xml, XmlElement *element) {
    for (advance(xml, strcspn(xml->next, "<")); *xml->next; advance(xml, strcspn(xml->next, "<"))) {
        advance(xml, 1);
        if (*xml->next == '?' || *xml->next == '!') {
            pass(xml, text_starts_with(xml->next, "!--") ? "-->" : ">");
        } else if (*xml->next == '/') {
            read_end(xml);
        } else {
            read_start(xml, element);
            return true;
        }
    }
    if (xml->depth)
        importer_refuse(xml->importer, "the XML ends inside <%.40s>", xml->open[xml->depth - 1]);
    return false;
}

const char *xml_attribute(const XmlElement *element, const char *name) {
    for (size_t i = 0; i < element->attribute_count; i++)
        if (text_equal(element->attributes[i].name, name))
            return element->attributes[i].value;
    return nullptr;
}
