"""`cauchit-ref list`."""


def listing() -> None:
    """Show the functions with their definitions, and the built-in targets of certify."""
    from ..catalog import CATALOG
    from ..targets.builtin import BUILT_IN

    calls = {f"{f.name}({', '.join(f.arguments)})": f.definition for f in CATALOG.values()}
    sections = [
        _section("Functions, for eval, table and certify --function", calls),
        _section("Built-in targets, for certify", BUILT_IN),
    ]
    print(*sections, sep="\n\n", flush=True)


def _section(title: str, entries: dict[str, str]) -> str:
    width = max(map(len, entries))
    return "\n".join([title, *(f"  {key:<{width}}  {text}" for key, text in entries.items())])
