/* As much XML as a program's own dump needs: elements, attributes and character references. No entity is
 * ever defined or fetched. Debian's static expat needs glibc 2.36, which the boards' builds cannot assume. */
#pragma once

#include "formats/importer.h"

enum { XML_MOST_DEPTH = 16, XML_MOST_ATTRIBUTES = 32 };

typedef struct {
    const char *name;
    const char *text; /* between this tag and the next */
    size_t depth;     /* the root's is 0 */
    struct {
        const char *name, *value;
    } attributes[XML_MOST_ATTRIBUTES];
    size_t attribute_count;
} XmlElement;

/* Starts as {.intake, .next = the text}. */
typedef struct {
    Importer *importer;
    const char *next;
    const char *open[XML_MOST_DEPTH];
    size_t depth;
} Xml;

/* The next start tag; sets the intake's line. False at the end. Refuses what is malformed or cut short. */
bool xml_next(Xml *xml, XmlElement *element);
/* nullptr where it has none. */
const char *xml_attribute(const XmlElement *element, const char *name);
