"""Mulan's XML file, which says which attributes are labels."""

import io
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from mlfs.data import limits
from mlfs.data.files import File
from mlfs.errors import InputError


def read_label_names(file: File) -> list[str]:
    """The names of the labels at every depth of the hierarchy."""
    content, names, depth = file.read(), [], 0
    limits.check_bytes(len(content), file.name, most=limits.MOST_XML_BYTES)
    try:
        for event, element in iterparse(io.BytesIO(content.lstrip()), events=("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > limits.MOST_XML_DEPTH:
                raise InputError(
                    f"{file.name} is nested over the limit of {limits.MOST_XML_DEPTH} levels. "
                    "List the labels side by side."
                )
            if event == "start" and element.tag.rpartition("}")[2].lower() == "label":
                names.append(element.get("name", ""))
    except DefusedXmlException:
        raise InputError(
            f"{file.name} declares XML entities, which are not expanded. Write the names out."
        ) from None
    except (ParseError, LookupError) as error:
        raise InputError(f"{file.name} is not well-formed XML: {error}. Correct it.") from None
    if not names:
        raise InputError(f'{file.name} names no labels. Give each as <label name="..."/>.')
    return list(dict.fromkeys(names))
