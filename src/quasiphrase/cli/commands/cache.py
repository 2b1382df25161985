"""`quasiphrase cache`: show, clear and limit the cache of analyses."""

from typing import Annotated

import typer


def show() -> None:
    """Show where the cache is and how full."""
    from quasiphrase.data.storage.cache import Cache
    from quasiphrase.data.storage.sizes import format_size

    usage = Cache().usage()
    print(f"Folder:  {usage.folder}")
    print(f"Entries: {usage.entries:,}")
    print(f"Size:    {format_size(usage.size)}")
    print(f"Limit:   {format_size(usage.limit)}")


def clear() -> None:
    """Empty the cache. Models, lexicons and indexes stay."""
    from quasiphrase.data.storage.cache import Cache

    Cache().clear()
    show()


def limit(
    size: Annotated[str, typer.Argument(metavar="SIZE", help="Such as 500MB or 10GB.")],
) -> None:
    """Set the size past which the entries unused for longest are dropped."""
    from quasiphrase.data.storage.cache import Cache
    from quasiphrase.data.storage.sizes import parse_size

    Cache().set_limit(parse_size(size))
    show()


def _default(context: typer.Context) -> None:
    """Show, clear or limit the cache of analysed sentences."""
    if context.invoked_subcommand is None:
        show()


GROUP = {None: _default, "show": show, "clear": clear, "limit": limit}
