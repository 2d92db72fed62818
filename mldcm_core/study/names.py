"""Names for simulated classes. The students are a colour and an animal, so plainly invented."""

SKILL_NAMES = [
    "Equivalent fractions",
    "Comparing fractions",
    "Adding fractions",
    "Multiplying fractions",
    "Dividing fractions",
    "Mixed numbers",
    "Decimal place value",
    "Decimal operations",
    "Ratios",
    "Unit rates",
    "Percentages",
    "Converting units",
    "Negative numbers",
    "Coordinate plane",
    "Order of operations",
    "Writing expressions",
    "One-step equations",
    "Inequalities",
    "Area of triangles",
    "Surface area",
    "Volume of prisms",
    "Mean and median",
    "Reading histograms",
    "Simple probability",
]
_COLOURS = """Amber Azure Beige Bronze Cerise Cobalt Copper Coral Crimson Cyan Golden Indigo Ivory
    Jade Khaki Lemon Lilac Lime Magenta Maroon Mauve Mint Navy Ochre Plum Russet Silver Teal"""
_ANIMALS = """Otter Badger Puffin Gecko Heron Lemur Walrus Koala Toucan Bison Newt Panda Ibis Yak
    Marmot Osprey Quokka Tapir Wombat Zebra Alpaca Beaver Dingo Egret Ferret Gibbon Impala Kiwi
    Narwhal"""


def invented_names(count: int) -> list[str]:
    """All different: the two lists' lengths share no factor, and later rounds are numbered."""
    colours, animals = _COLOURS.split(), _ANIMALS.split()
    names = []
    for seat in range(count):
        lap = seat // (len(colours) * len(animals))
        name = f"{colours[seat % len(colours)]} {animals[seat % len(animals)]}"
        names.append(f"{name} {lap + 1}" if lap else name)
    return names
