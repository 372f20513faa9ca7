"""Declares protocol buffer types, in which CEL takes its types and gives its syntax trees."""

from collections.abc import Mapping

from google.protobuf import descriptor_pb2, descriptor_pool, struct_pb2

_Field = descriptor_pb2.FieldDescriptorProto
_SCALARS = {"string": _Field.TYPE_STRING, "bool": _Field.TYPE_BOOL, "bytes": _Field.TYPE_BYTES}
_OPEN = {"number": "google.protobuf.Value", "table": "google.protobuf.Struct"}


def declare(types: Mapping[str, Mapping[str, tuple[int, str]]]) -> descriptor_pool.DescriptorPool:
    """A pool of these types. Each field has its number and its type, in brackets for a list."""
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(struct_pb2.DESCRIPTOR.serialized_pb)
    file = descriptor_pb2.FileDescriptorProto(name="types", dependency=[struct_pb2.DESCRIPTOR.name])
    for name, fields in types.items():
        message = file.message_type.add(name=name)
        for field_name, (number, written) in fields.items():
            kind = written.strip("[]")
            label = _Field.LABEL_OPTIONAL if kind == written else _Field.LABEL_REPEATED
            field = message.field.add(name=field_name, number=number, label=label)
            if kind in _SCALARS:
                field.type = _SCALARS[kind]
            else:
                field.type_name = _OPEN.get(kind, kind)
    pool.Add(file)
    return pool
