"""The least that a DOSA brain must do. It brings its stones towards the second row."""

import sys

Cell = tuple[int, int]
# Each stone's cell and number.
Stones = dict[Cell, int]


def start(size: int, rotated: bool) -> tuple[Stones, Stones]:
    """Red's stones and white's."""
    red: Stones = {}
    white: Stones = {}
    for number in range(1, size + 1):
        above, below = (red, white) if number % 2 else (white, red)
        above[number - 1, 0] = number
        below[size - number if rotated else number - 1, size - 1] = number
    return red, white


def answer(size: int, own: Stones, other: Stones) -> str:
    free = [(x, y) for x in range(size) for y in range(size) if (x, y) not in own | other]
    moves = [(a, b) for a, n in own.items() for b in free if abs(a[0] - b[0]) + abs(a[1] - b[1]) == n]
    if not moves:
        return "PASS"
    origin, target = min(moves, key=lambda move: (move[0][1] == 1, abs(move[1][1] - 1)))
    own[target] = own.pop(origin)
    return ",".join(map(str, origin + target))


def main() -> None:
    size = 12
    info: dict[str, str] = {}
    own: Stones = {}
    other: Stones = {}
    lines = (line.strip() for line in sys.stdin if line.strip())
    for line in lines:
        command, _, rest = line.upper().partition(" ")
        if command == "START":
            size, own, other = int(rest), {}, {}
            print("OK", flush=True)
        elif command == "INFO":
            key, _, value = rest.partition(" ")
            info[key] = value
        elif command == "BOARD":
            rows = [[int(field) for field in row.split(",")] for row in iter(lines.__next__, "DONE")]
            own, other = ({(x, y): n for x, y, field, n in rows if field == side} for side in (1, 2))
            print(answer(size, own, other), flush=True)
        elif command in ("BEGIN", "TURN"):
            if not own:
                own, other = start(size, info.get("LAYOUT") == "ROTATED")
                if info.get("COLOR", "RED" if command == "BEGIN" else "WHITE") == "WHITE":
                    own, other = other, own
            if command == "TURN" and rest != "PASS":
                x1, y1, x2, y2 = map(int, rest.split(","))
                other[x2, y2] = other.pop((x1, y1))
            print(answer(size, own, other), flush=True)
        elif command == "END":
            break
        else:
            print("UNKNOWN", command, flush=True)


if __name__ == "__main__":
    main()
