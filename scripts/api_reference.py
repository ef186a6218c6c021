"""Prints docs/reference.md, from the proto files and their comments."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterable, Iterator

from google.protobuf import descriptor_pb2 as pb

PROTO = Path(__file__).parent.parent / "proto"
PACKAGE = ".belfry.v1."
HEAD = """# API reference

Every call and message of `belfry.v1`. `./dev format` makes this page from
[the proto files](../proto/belfry/v1), so edit those. [API](api.md) says how the calls
go together, and [Calls by HTTP](http.md) how they are spelt in JSON.
"""

# Where something is in a file: field numbers of descriptor.proto, each with an index.
Place = tuple[int, ...]
Row = tuple[Place, str, list[str]]


def link(type_name: str) -> str:
    name = type_name.removeprefix(PACKAGE)
    return f"[{name}](#{name.replace('.', '').lower()})"


def prose(comment: str) -> str:
    return " ".join(comment.split()).replace("|", "\\|").replace("<", "\\<")


def type_of(field: pb.FieldDescriptorProto, message: pb.DescriptorProto) -> str:
    plain = pb.FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    name = link(field.type_name) if field.type_name else plain
    if field.label == field.LABEL_REPEATED:
        return f"list of {name}"
    if field.proto3_optional:
        return f"optional {name}"
    if field.HasField("oneof_index"):
        return f"{name}, one of `{message.oneof_decl[field.oneof_index].name}`"
    return name


class Pages:
    """The Markdown for what one file defines."""

    def __init__(self, file: pb.FileDescriptorProto) -> None:
        self.file = file
        self.places = {tuple(at.path): at for at in file.source_code_info.location}

    def comment(self, place: Place) -> str:
        at = self.places[place]
        return prose(at.leading_comments + at.trailing_comments)

    def section(
        self, title: str, place: Place, columns: list[str], rows: Iterable[Row]
    ) -> str:
        lines = []
        for at, note, cells in rows:
            for heading in self.places[at].leading_detached_comments:
                lines.append([""] * len(columns) + [f"**{prose(heading)}**"])
            lines.append(cells + [f"{note} {self.comment(at)}".strip()])
        if lines:
            lines[:0] = [columns + ["meaning"], ["---"] * (len(columns) + 1)]
        table = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        parts = [title, self.comment(place), table or "No fields."]
        return "\n\n".join(filter(None, parts)) + "\n"

    def services(self) -> Iterator[str]:
        for s, service in enumerate(self.file.service):
            rows = []
            for m, call in enumerate(service.method):
                reply = "stream of " * call.server_streaming + link(call.output_type)
                cells = [f"`{call.name}`", link(call.input_type), reply]
                rows.append(((6, s, 2, m), "", cells))
            columns = ["call", "request", "reply"]
            yield self.section(f"## {service.name}", (6, s), columns, rows)

    def types(self) -> Iterator[str]:
        if self.file.message_type or self.file.enum_type:
            yield f"## {Path(self.file.name).name}\n"
        yield from self.enums(self.file.enum_type, (5,), "")
        yield from self.messages(self.file.message_type, (4,), "")

    def enums(
        self, enums: Iterable[pb.EnumDescriptorProto], within: Place, outer: str
    ) -> Iterator[str]:
        for e, enum in enumerate(enums):
            rows = [
                ((*within, e, 2, v), "", [f"`{value.name}`", str(value.number)])
                for v, value in enumerate(enum.value)
            ]
            title = f"### {outer}{enum.name}"
            yield self.section(title, (*within, e), ["value", "number"], rows)

    def messages(
        self, messages: Iterable[pb.DescriptorProto], within: Place, outer: str
    ) -> Iterator[str]:
        for m, message in enumerate(messages):
            place, name = (*within, m), outer + message.name
            rows = []
            for f, field in enumerate(message.field):
                choice = (*place, 8, field.oneof_index)
                is_choice = field.HasField("oneof_index") and choice in self.places
                cells = [f"`{field.name}`", type_of(field, message)]
                note = self.comment(choice) if is_choice else ""
                rows.append(((*place, 2, f), note, cells))
            yield self.section(f"### {name}", place, ["field", "type"], rows)
            yield from self.enums(message.enum_type, (*place, 4), f"{name}.")
            yield from self.messages(message.nested_type, (*place, 3), f"{name}.")


def main() -> None:
    names = sorted(str(path.relative_to(PROTO)) for path in PROTO.glob("belfry/v1/*"))
    with tempfile.NamedTemporaryFile() as out:
        protoc = ["protoc", f"-I{PROTO}", "--include_source_info", f"-o{out.name}"]
        subprocess.run(protoc + names, check=True)
        files = pb.FileDescriptorSet.FromString(out.read()).file
    pages = [Pages(file) for file in sorted(files, key=lambda file: file.name)]
    services = [text for page in reversed(pages) for text in page.services()]
    types = [text for page in pages for text in page.types()]
    sys.stdout.write("\n".join([HEAD, *services, *types]))


if __name__ == "__main__":
    main()
