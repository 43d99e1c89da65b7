#include "formats/read_clpeak_xml.h"

#include "formats/clpeak_results.h"
#include "formats/xml_reader.h"

/* Version 2 nests the elements run, category, test and metric. */
static void read_version_2_element(ClpeakResults *clpeak, const XmlElement *element) {
    const char *name = xml_reader_attribute(element, "name"),
               *status = xml_reader_attribute(element, "status");
    if (text_equal(element->name, "run")) {
        clpeak->backend = xml_reader_attribute(element, "backend");
        clpeak->platform = xml_reader_attribute(element, "platform");
        clpeak_results_next_device(clpeak, xml_reader_attribute(element, "device"));
        clpeak->driver = xml_reader_attribute(element, "driver");
    } else if (text_equal(element->name, "prop") && text_equal(name, "Compute units")) {
        clpeak->compute_units = xml_reader_attribute(element, "value");
    } else if (text_equal(element->name, "test")) {
        clpeak->test = name;
        clpeak->unit = xml_reader_attribute(element, "unit");
    } else if (text_equal(element->name, "metric") && clpeak->test && name) {
        clpeak_results_add(clpeak, name, status && !text_equal(status, "ok") ? nullptr : element->text,
                           status, xml_reader_attribute(element, "reason"));
    }
}

/* Version 1 nests platform and device, and then elements that are named after the test and the metric. */
static void read_version_1_element(ClpeakResults *clpeak, const XmlElement *element) {
    if (text_equal(element->name, "platform")) {
        clpeak->backend = xml_reader_attribute(element, "backend");
        clpeak->platform = xml_reader_attribute(element, "name");
    } else if (text_equal(element->name, "device")) {
        clpeak_results_next_device(clpeak, xml_reader_attribute(element, "name"));
        clpeak->driver = xml_reader_attribute(element, "driver_version");
        clpeak->compute_units = xml_reader_attribute(element, "compute_units");
    } else {
        if (element->depth == 3) {
            clpeak->test = element->name;
            clpeak->unit = xml_reader_attribute(element, "unit");
        }
        if (clpeak->test && *element->text)
            clpeak_results_add(clpeak, element->name, element->text, nullptr, nullptr);
    }
}

bool read_clpeak_xml(Importer *importer) {
    XmlReader xml = {.importer = importer, .next = importer_whole_text(importer)};
    XmlElement element;
    importer->line = 1;
    if (!xml_reader_next(&xml, &element) || !text_equal(element.name, "clpeak"))
        return false;
    bool is_version_1 = !xml_reader_attribute(&element, "format_version");
    ClpeakResults clpeak = clpeak_results_begin(importer);
    importer->options.locale.decimal_mark = '.';
    while (xml_reader_next(&xml, &element))
        (is_version_1 ? read_version_1_element : read_version_2_element)(&clpeak, &element);
    clpeak_results_end(&clpeak);
    return true;
}
