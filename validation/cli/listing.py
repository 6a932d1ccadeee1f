"""`cauchit-ref list`."""


def listing() -> None:
    """Show the functions with their definitions, and the built-in targets of certify."""
    from ..catalog import CATALOG, SAMPLERS
    from ..targets.builtin import BUILT_IN

    calls, samplers = (
        {f"{f.name}({', '.join(f.arguments)})": f.definition for f in entries.values()}
        for entries in (CATALOG, SAMPLERS)
    )
    sections = [
        _section("Functions, for eval, table and certify --function", calls),
        _section("Samplers, for certify --function", samplers),
        _section("Built-in targets, for certify", BUILT_IN),
    ]
    print(*sections, sep="\n\n", flush=True)


def _section(title: str, entries: dict[str, str]) -> str:
    width = max(map(len, entries))
    return "\n".join([title, *(f"  {key:<{width}}  {text}" for key, text in entries.items())])
