/* Reads the subset of XML that clpeak writes: elements, attributes and character references. No entity is
 * ever defined or fetched. Debian's static expat is not used because it needs glibc 2.36, which boards may
 * not have. */
#pragma once

#include "formats/importer.h"

static constexpr size_t XML_MOST_DEPTH = 16;
static constexpr size_t XML_MOST_ATTRIBUTES = 32;

typedef struct {
    const char *name;
    const char *text; /* between this tag and the next */
    size_t depth;     /* 0 for the root */
    struct {
        const char *name, *value;
    } attributes[XML_MOST_ATTRIBUTES];
    size_t attribute_count;
} XmlElement;

/* Starts with `importer` set and `next` pointing to the NUL-terminated text. */
typedef struct {
    Importer *importer;
    const char *next;
    const char *open[XML_MOST_DEPTH]; /* the names of the elements that are not closed yet */
    size_t depth;
} XmlReader;

/* Reads the next start tag, and sets the importer's line. Returns false at the end. Refuses XML that is
 * malformed or truncated. */
[[nodiscard]] bool xml_reader_next(XmlReader *xml, XmlElement *element);
/* Returns nullptr if the element has no such attribute. */
const char *xml_reader_attribute(const XmlElement *element, const char *name);
