"""The least that a Piskvork brain must do. It plays the free point nearest to the centre."""

import sys

Point = tuple[int, int]


def point(text: str) -> Point:
    x, y = text.split(",")[:2]
    return int(x), int(y)


def choose(size: int, taken: set[Point]) -> Point:
    free = [(x, y) for x in range(size) for y in range(size) if (x, y) not in taken]
    return min(free, key=lambda p: abs(p[0] - size // 2) + abs(p[1] - size // 2))


def main() -> None:
    size = 15
    taken: set[Point] = set()
    lines = (line.strip() for line in sys.stdin if line.strip())
    for line in lines:
        command, _, rest = line.upper().partition(" ")
        if command == "START":
            size, taken = int(rest), set()
            print("OK", flush=True)
        elif command in ("BEGIN", "TURN", "BOARD"):
            if command == "TURN":
                taken.add(point(rest))
            if command == "BOARD":
                taken = {point(row) for row in iter(lines.__next__, "DONE")}
            x, y = choose(size, taken)
            taken.add((x, y))
            print(f"{x},{y}", flush=True)
        elif command == "ABOUT":
            print('name="Centre", version="1"', flush=True)
        elif command == "END":
            break
        elif command != "INFO":
            print("UNKNOWN", command, flush=True)


if __name__ == "__main__":
    main()
