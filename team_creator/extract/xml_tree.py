"""Parse XML into ElementTree elements that have line numbers and no namespaces."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from team_creator.model.base import Location
from team_creator.scan.repository import Repository

_LINE_ATTRIBUTE = "#line"  # no real attribute can have this name


def load_xml(repo: Repository, path: str) -> Element:
    """Return the cached root element of the XML file `path`, or an empty element with a diagnostic if invalid."""
    if (path, "XML") not in repo.documents:
        try:
            repo.documents[path, "XML"] = _parse_xml(repo.read_text(path) or "<empty/>")
        except expat.ExpatError as error:
            repo.add_diagnostic(path, f"line {error.lineno}: invalid XML")
            repo.documents[path, "XML"] = Element("empty")
    root: Element = repo.documents[path, "XML"]
    return root


def _parse_xml(text: str) -> Element:
    parser, builder = expat.ParserCreate(), TreeBuilder()
    parser.StartElementHandler = lambda tag, attributes: builder.start(
        tag, attributes | {_LINE_ATTRIBUTE: str(parser.CurrentLineNumber)}
    )
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.DefaultHandler = lambda _: None  # with this set, expat expands no entity that the file declares
    parser.Parse(text, True)
    return builder.close()


def get_location(path: str, element: Element) -> Location:
    return Location(path, int(element.attrib[_LINE_ATTRIBUTE]))


def get_child_text(element: Element, name: str) -> str:
    return element.findtext(name, "").strip()
