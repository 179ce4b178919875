"""Mulan's XML file, which says which attributes are labels.

Beside an exported CSV file it also keeps what CSV cannot say: each nominal feature's categories.
"""

import io
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from mlfs.errors import InputError
from mlfs.io import limits
from mlfs.io.files import File


class Declarations(NamedTuple):
    """`labels` are from every depth of the hierarchy; `categories` are by feature."""

    labels: list[str]
    categories: dict[str, tuple[str, ...]]


def read_xml(file: File) -> Declarations:
    content, names, categories, depth = file.read(), [], {}, 0
    limits.XML_BYTES.check(len(content), file.name)
    try:
        for event, element in iterparse(io.BytesIO(content.lstrip()), events=("start", "end")):
            depth += 1 if event == "start" else -1
            limits.XML_DEPTH.check(depth, file.name)
            tag, name = element.tag.rpartition("}")[2].lower(), element.get("name", "")
            if (event, tag) == ("start", "label"):
                names.append(name)
            elif (event, tag) == ("end", "feature"):
                categories[name] = tuple(category.get("name", "") for category in element)
    except InputError:
        raise
    except DefusedXmlException:
        raise InputError(
            f"{file.name} declares XML entities, which are not expanded. Write the names out."
        ) from None
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(
            f"{file.name} cannot be read as XML: {error}. Correct it, and save it as UTF-8."
        ) from None
    if not names:
        raise InputError(f'{file.name} names no labels. Give each as <label name="..."/>.')
    return Declarations(list(dict.fromkeys(names)), categories)
