"""Mulan's XML file, which says which attributes are labels.

Beside a saved set it also keeps what the data file cannot say: a CSV file's categories, and which
columns are identifiers, groups, time, or dates that give just one number.
The last are processing instructions, which Mulan skips.
"""

import io
from dataclasses import dataclass, field
from urllib.parse import quote, unquote
from xml.etree.ElementTree import ParseError
from xml.sax.saxutils import quoteattr

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from mlfs.data.feature import Feature
from mlfs.errors import InputError
from mlfs.io import limits
from mlfs.io.files import File


@dataclass(frozen=True)
class Declarations:
    """`labels` are from every depth of the hierarchy. `roles` are pairs like groups, patient."""

    labels: list[str] = field(default_factory=list)
    features: dict[str, Feature] = field(default_factory=dict)
    roles: list[tuple[str, str]] = field(default_factory=list)
    file: str = ""


def xml_text(declared: Declarations) -> str:
    lines = ['<?xml version="1.0" encoding="utf-8"?>']
    lines += ['<labels xmlns="http://mulan.sourceforge.net/labels">']
    lines += [f"  <label name={quoteattr(name)}/>" for name in declared.labels]
    for name, feature in declared.features.items():
        inner = "".join(f"<category name={quoteattr(word)}/>" for word in feature.categories or ())
        lines.append(f"  <feature name={quoteattr(name)}>{inner}</feature>")
    lines += [f"  <?mlfs {role} {quote(name)}?>" for role, name in declared.roles]
    return "\n".join([*lines, "</labels>\n"])


def read_xml(file: File, needs_labels: bool = True) -> Declarations:
    content, names, features, roles, depth = file.read(), [], {}, [], 0
    limits.XML_BYTES.check(len(content), file.name)
    try:
        for event, element in iterparse(io.BytesIO(content.lstrip()), ("start", "end", "pi")):
            if event == "pi":
                words = (element.text or "").split()
                roles += [(words[1], unquote(words[2]))] if words[:-2] == ["mlfs"] else []
                continue
            depth += 1 if event == "start" else -1
            limits.XML_DEPTH.check(depth, file.name)
            tag, name = element.tag.rpartition("}")[2].lower(), element.get("name", "")
            if (event, tag) == ("start", "label"):
                names.append(name)
            elif (event, tag) == ("end", "feature"):
                features[name] = Feature(name, tuple(word.get("name", "") for word in element))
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
    if needs_labels and not names:
        raise InputError(f'{file.name} names no labels. Give each as <label name="..."/>.')
    return Declarations(list(dict.fromkeys(names)), features, roles, file.name)
