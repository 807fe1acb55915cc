"""Where in its file a record stands."""

Place = int | str  # A line's number, or words such as "row 7".


def where(name: str, place: Place) -> str:
    return f"{name}, line {place}" if isinstance(place, int) else f"{name}, {place}"
