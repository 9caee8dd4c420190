"""The diagram is read as a builder reads it: by following its lines from pin to pin."""

import re
from collections import defaultdict
from itertools import combinations, pairwise
from random import Random
from typing import get_args
from xml.etree import ElementTree

import pytest

from cubebot.app.wiring import wiring_svg
from cubebot.calibration import save_profile
from cubebot.firmware.cubebot_board.limits import PINS, PYTHON_BOARDS, pwm_output
from cubebot.robot import Profile, preset
from cubebot.robot.controllers.native.wiring import BoardName, Wiring
from cubebot.robot.profile import preset_names, with_usual_wiring

SVG, MINUS = "{http://www.w3.org/2000/svg}", "\N{MINUS SIGN}"


def place(element, x="x", y="y"):
    return float(element.get(x)), float(element.get(y))


def lies_on(point, segment):
    (left, right), (top, bottom) = map(sorted, zip(*segment, strict=True))
    assert left == right or top == bottom
    return left <= point[0] <= right and top <= point[1] <= bottom


def pins_in(root):
    """Each pin's place, with its part and the label beside it. One with no label is counted from 1."""
    for part in root.iterfind(f".//{SVG}g[@class='part']"):
        for number, pin in enumerate(part.iterfind(f"{SVG}circle[@class='pin']"), 1):
            x, y = place(pin, "cx", "cy")
            texts = part.iterfind(f"{SVG}text")
            beside = [each.text for each in texts if abs(place(each)[0] - x) < 10 and 0 < place(each)[1] - y < 8]
            yield (x, y), (part.findtext(f"{SVG}title"), *(beside or [number]))


def nets_in(svg):
    """The sets of pins that are joined. Two lines are joined where one ends on the other, or at a dot."""
    root = ElementTree.fromstring(svg)
    wires, pins = root.find(f".//{SVG}g[@class='wires']"), dict(pins_in(root))
    dots = [place(dot, "cx", "cy") for dot in wires.iterfind(f"{SVG}circle")]
    segments = [
        segment
        for line in wires.iterfind(f"{SVG}polyline")
        for segment in pairwise(tuple(map(float, point.split(","))) for point in line.get("points").split())
    ]
    ends = [end for segment in segments for end in segment]
    nets = [{point for point in {*ends, *dots, *pins} if lies_on(point, segment)} for segment in segments]
    for end in set(ends) - set(pins) - set(dots):
        assert ends.count(end) == sum(end in net for net in nets) == 2, f"a loose end, or no dot, at {end}"
    merged = []
    for net in nets:
        touching = [other for other in merged if other & net]
        merged = [other for other in merged if not other & net] + [net.union(*touching)]
    assert all(any(pin in net for net in merged) for pin in pins)
    return [frozenset(pins[point] for point in net if point in pins) for net in merged]


def text_in(svg):
    return " ".join(each.text for each in ElementTree.fromstring(svg).iter(f"{SVG}text"))


def number_of(board, label):
    """`A0` is 14 on an Uno, 18 on a Leonardo and 54 on a Mega. A Pi's label begins with the GPIO's number."""
    first, *others = map(int, re.findall(r"\d+", str(label)))
    if not str(label).startswith("A"):
        return first
    number = first + {"mega": 54, "leonardo": 18}.get(board, 14)
    assert others in ([], [number])
    return number


def as_drawn(svg, board):
    """The nets, with the board's pins by their numbers."""
    title = next(pins_in(ElementTree.fromstring(svg)))[1][0]
    assert board[1:] in title.lower()

    def named(part, label):
        if part != title:
            return part, label
        return "board", label if label in ("GND", "5 V", "3.3 V") else number_of(board, label)

    return {frozenset(named(*pin) for pin in net) for net in nets_in(svg)}


def as_needed(wiring):
    """The nets that make the profile's motors work."""
    nets = defaultdict(set)

    def to_board(pin, *others):
        key = pin if pin in ("GND", "5 V", "3.3 V") else number_of(wiring.board, pin)
        nets[key] |= {("board", key), *others}

    def pair(*pins):
        nets[pins] = set(pins)

    for name, stepper in wiring.steppers.items():
        driver, capacitor = f"Driver {name}", f"Capacitor {name}"
        for label, pin in (("STEP", stepper.step), ("DIR", stepper.direction), ("EN", stepper.enable)):
            to_board(pin, (driver, label))
        to_board("3.3 V" if wiring.board in PYTHON_BOARDS else "5 V", (driver, "logic"))
        to_board("GND", (driver, "GND"), (capacitor, 2), ("Stepper supply", MINUS))
        nets["12 V"] |= {(driver, "VMOT"), (capacitor, 1), ("Stepper supply switch", 1)}
        pair(("Stepper supply", "+"), ("Stepper supply switch", 2))
        for lead, label in enumerate(("1A", "1B", "2A", "2B"), 1):
            pair((driver, label), (f"Motor {name}", lead))
    if wiring.pca9685:
        nets |= {net: net for net in through("PCA9685", {name: each.pin for name, each in wiring.servos.items()})}
        for pin, label in zip(("3.3 V", *wiring.i2c_pins), ("VCC", "SDA", "SCL"), strict=True):
            to_board(pin, ("PCA9685", label))
        pair(("board", "GND"), ("PCA9685", "GND"))
    else:
        for name, servo in wiring.servos.items():
            to_board(servo.pin, (f"Servo {name}", "signal"))
            to_board("GND", (f"Servo {name}", MINUS), ("Servo supply", MINUS))
            nets["6 V"] |= {(f"Servo {name}", "+"), ("Servo supply switch", 1)}
            pair(("Servo supply", "+"), ("Servo supply switch", 2))
    if wiring.stop_pin is not None:
        to_board(wiring.stop_pin, ("Stop button", 1))
        to_board("GND", ("Stop button", 2))
    if wiring.start_pin is not None:
        to_board(wiring.start_pin, ("Start button", 1))
        to_board("GND", ("Start button", 2))
    return set(map(frozenset, nets.values()))


def through(board, channels):
    """The nets of servos that plug into a board which takes their supply."""
    yield frozenset({("Servo supply", "+"), ("Servo supply switch", 2)})
    yield frozenset({(board, "servo power +"), ("Servo supply switch", 1)})
    yield frozenset({(board, f"servo power {MINUS}"), ("Servo supply", MINUS)})
    for name, channel in channels.items():
        for there, here in ((f"channel {channel}", "signal"), ("+", "+"), (MINUS, MINUS)):
            yield frozenset({(board, there), (f"Servo {name}", here)})


def drawn(wiring, name="mine"):
    return wiring_svg(Profile.model_construct(rig="flipper", controller="cubebot", wiring=wiring), name)


def random_wiring(board, random):
    """Any motors on any pins, with EN shared in any way."""
    pins = random.sample(list(PINS[board]), len(PINS[board]))
    chip = board in PYTHON_BOARDS and random.random() < 0.5
    wiring = {"board": board, "steppers": {}, "servos": {}}
    if chip:
        pins = [pin for pin in pins if pin not in (2, 3)]
        wiring["pca9685"] = {} if board == "pi" else {"sda": pins.pop(), "scl": pins.pop()}
    if random.random() < 0.5:
        wiring["stop_pin"] = pins.pop()
        wiring["start_pin"] = pins.pop()
    if board != "pi" and not chip:
        enables = [pins.pop() for _ in range(random.randint(1, 3))]
        for name in "URFDLB"[: random.randint(0, 6)]:
            wiring["steppers"][name] = {"step": pins.pop(), "direction": pins.pop(), "enable": random.choice(enables)}
    outputs = random.sample(range(16), 8) if chip else [*{pwm_output(board, pin): pin for pin in pins}.values()]
    for number, pin in enumerate(outputs[: random.randint(0 if wiring["steppers"] else 1, 8)]):
        wiring["servos"][f"arm{number}"] = {"pin": pin, "positions": {}}
    return Wiring(**wiring)


@pytest.mark.parametrize("board", get_args(BoardName))
def test_the_wires_join_what_the_profile_says_and_nothing_else(board):
    random = Random(board)
    for _ in range(12):
        wiring = random_wiring(board, random)
        assert as_drawn(drawn(wiring), board) == as_needed(wiring)


@pytest.mark.parametrize("rig", preset_names())
def test_the_command_draws_each_preset(rig, cubebot, tmp_path):
    result = cubebot("wiring", "--rig", rig, "--out", tmp_path / "new" / "wiring.svg")
    assert result.code == 0
    svg, wiring = (tmp_path / "new" / "wiring.svg").read_text(encoding="utf-8"), preset(rig).wiring
    assert f"Wiring of {rig}" in text_in(svg)
    if isinstance(wiring, Wiring):
        assert as_drawn(svg, wiring.board) == as_needed(wiring)


def test_a_wire_on_the_wrong_pin_is_noticed():
    wiring = preset("flipper").wiring
    svg = drawn(wiring)
    line = re.search(r'<polyline points="(\d+,\d+) \d+,(\d+)"[^>]*#d97706', svg)
    shifted = svg.replace(line[0], line[0].replace(f',{line[2]}"', f',{int(line[2]) + 20}"'))
    with pytest.raises(AssertionError):
        assert as_drawn(shifted, "uno") == as_needed(wiring)
    assert as_drawn(svg.replace(">pin 2<", ">pin 9<"), "uno") != as_needed(wiring)


@pytest.mark.parametrize("board", get_args(BoardName))
def test_no_two_boxes_overlap_and_all_are_on_the_paper(board):
    root = ElementTree.fromstring(drawn(random_wiring(board, Random(1))))
    boxes = [(*place(box), *place(box, "width", "height")) for box in root.iterfind(f".//{SVG}rect[@rx]")]
    assert len(boxes) > 2
    for (x, y, width, height), (other_x, other_y, other_width, other_height) in combinations(boxes, 2):
        assert x + width < other_x or other_x + other_width < x or y + height < other_y or other_y + other_height < y
    assert max(y + height for _, y, _, height in boxes) < float(root.get("height"))


def test_a_driver_names_its_socket_only_if_it_has_that_sockets_pins():
    wiring = preset("six-motor").wiring
    assert re.findall(r"Driver in (\w+) \d", text_in(drawn(wiring))) == [
        {"R": "X", "F": "Y", "D": "Z", "L": "E0", "B": "E1"}[name] for name in wiring.steppers if name != "U"
    ]
    values = wiring.model_dump()
    values["steppers"]["R"]["direction"] = 40
    assert "Driver in X 16" not in text_in(drawn(Wiring(**values)))


def test_a_pi_pin_has_the_place_on_the_header_that_gpiozero_gives_it():
    header = pytest.importorskip("gpiozero.pins.mock").MockFactory(revision="c03111").board_info.headers["J8"]
    for number in PINS["pi"]:
        svg = drawn(Wiring(board="pi", servos={"base": {"pin": number, "positions": {}}}))
        assert header.pins[int(re.search(rf"GPIO {number} \(pin (\d+)\)", svg)[1])].name == f"GPIO{number}"


def test_a_maestros_servos_are_on_its_channels(cubebot, tmp_path):
    values = with_usual_wiring("two-gripper", "maestro").wiring.model_dump()
    channels = dict(zip(values["servos"], (23, 0, 7, 2), strict=True))
    for name, channel in channels.items():
        values["servos"][name]["channel"] = channel
    svg = wiring_svg(Profile(rig="two-gripper", controller="maestro", wiring=values), "mine")
    assert set(nets_in(svg)) == set(through("Maestro", channels))
    assert cubebot("wiring", "--rig", "flipper", "--controller", "maestro", "--out", tmp_path / "a.svg").code == 0
    assert set(nets_in((tmp_path / "a.svg").read_bytes())) == set(through("Maestro", {"base": 0, "cover": 1}))


@pytest.mark.parametrize("controller", ["none", "text", "gan"])
def test_a_controller_with_nothing_to_wire_says_so(controller):
    svg = wiring_svg(with_usual_wiring("five-motor", controller), "mine")
    assert "nothing to wire" in text_in(svg) and nets_in(svg) == []


@pytest.mark.parametrize("name", ["<script>alert(1)</script>", 'Tom & "Jo" ]]>', "Würfel 机器人"])
def test_a_name_stays_text(name):
    svg = drawn(Wiring(board="uno", servos={name: {"pin": 2, "positions": {}}}), name)
    root = ElementTree.fromstring(svg)
    assert (
        root.findtext(f"{SVG}title") == f"Wiring of {name}"
        and (f"Servo {name}", "signal") in dict(pins_in(root)).values()
    )
    assert {each.tag.removeprefix(SVG) for each in root.iter()} <= {
        "svg",
        "title",
        "g",
        "rect",
        "text",
        "circle",
        "polyline",
    }


def test_a_name_that_xml_cannot_hold_or_that_is_too_long_is_still_drawn():
    heading = text_in(drawn(preset("flipper").wiring, "a\x01\udc80" + "b" * 500).encode()).split()[2]
    assert heading.startswith("a\ufffd\ufffdb") and heading.endswith("…") and len(heading) < 40


def test_the_command_draws_a_saved_profile_and_never_writes_over_it(cubebot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    profile = preset("five-motor")
    wiring = Wiring(**Wiring.usual(profile.wiring, "uno").model_dump() | {"stop_pin": "A4"})
    path = save_profile(tmp_path / "mine.toml", profile.model_copy(update={"wiring": wiring}))
    saved = path.read_bytes()
    refused = cubebot("wiring", "--rig", path, "--out", path)
    assert refused.code == 2 and "must end in .svg" in refused.err and path.read_bytes() == saved
    assert cubebot("wiring", "--rig", path).code == 0
    svg = (tmp_path / "wiring.svg").read_text(encoding="utf-8")
    assert as_drawn(svg, "uno") == as_needed(wiring) and str(tmp_path) not in svg
