"""Pass a named tuple of arrays to kernels as one pointer.

Numba would pass seven words for each array at every call, and the code for that takes most of the time to compile.
"""

from typing import Any, TypeVar

from numba import typeof, types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

Record = TypeVar("Record", bound=type)


def by_reference(record: Record) -> Record:
    """For a NamedTuple class. Kernels can read its fields and pass it on, but not build, unpack or return it."""
    typeof_impl.register(record)(
        lambda value, _: Reference(types.BaseTuple.from_types([typeof(field) for field in value], record))
    )
    return record


class Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"&{target}")


@register_model(Reference)
class _Pointer(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Reference) -> None:
        super().__init__(manager, kind, manager.lookup(kind.target).get_value_type().as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):
    key = Reference

    def generic_resolve(self, kind: Reference, name: str) -> Any:  # type: ignore[override]
        return dict(zip(kind.target.fields, kind.target, strict=True)).get(name)


@lower_getattr_generic(Reference)
def _read_field(context: Any, builder: Any, kind: Reference, pointer: Any, name: str) -> Any:
    position = kind.target.fields.index(name)
    value = builder.load(cgutils.gep_inbounds(builder, pointer, 0, position))
    # Without this promise, each store to an array would force the field to be read again.
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return impl_ret_borrowed(context, builder, kind.target[position], value)


@unbox(Reference)
def _from_python(kind: Reference, value: Any, call: Any) -> Any:
    """The tuple lives on the stack of the call from Python, which holds its arrays until that returns."""
    native = call.unbox(kind.target, value)

    def release() -> None:
        if native.cleanup:
            native.cleanup()
        call.context.nrt.decref(call.builder, kind.target, native.value)

    return NativeValue(cgutils.alloca_once_value(call.builder, native.value), native.is_error, release)
