"""A small project with three defects, and real runs of its tests."""

import os
import subprocess
import sys

FILES = {
    "src/shop/__init__.py": """\
from .cart import Cart
from .prices import parse_price
""",
    "src/shop/prices.py": '''\
"""Prices in cents."""

import json


class PriceError(ValueError):
    pass


def _cents(text):
    whole, _, part = text.partition(",")
    return int(whole) * 100 + int(part or 0)


def parse_price(text):
    try:
        return _cents(text.strip())
    except ValueError as error:
        raise PriceError(f"not a price: {text}") from error


def discount(total, percent):
    if percent > 50:
        return total // 2
    return total + total * percent // 100


def load(text):
    return json.loads(text[1:])
''',
    "src/shop/cart.py": """\
from shop import prices


class Cart:
    def __init__(self):
        self.items = []

    def add(self, name, cents):
        self.items.append((name, cents))

    def total(self, percent=0):
        cents = sum(cents for _, cents in self.items)
        return prices.discount(cents, percent) if percent else cents

    def label(self):
        return f"{len(self.items)} items"
""",
    "tests/test_shop.py": """\
import logging
import unittest

import pytest

from shop import Cart, parse_price, prices


class TestCart(unittest.TestCase):
    def test_sale(self):
        cart = Cart()
        cart.add("tea", 200)
        paid = cart.total(10)
        self.assertEqual(paid, 180)
        cart.label()

    def test_plain(self):
        cart = Cart()
        cart.add("tea", 200)
        self.assertEqual(cart.total(), 200)

    def test_dot(self):
        self.assertEqual(parse_price("1.50"), 150)


@pytest.mark.parametrize("text", ["2", "a b - 1.50"])
def test_parse(text):
    try:
        {}["key"]
    except KeyError:
        logging.exception("noise")
    assert parse_price(text)


@pytest.fixture
def listed():
    return prices.load("[1]")


def test_listed(listed):
    assert listed


def test_group():
    try:
        parse_price("x")
    except ValueError as error:
        raise ExceptionGroup("several", [error]) from None
""",
}
PYTEST = ("-m", "pytest", "-p", "no:cacheprovider")


def printed(folder, *words):
    """What Python prints with these arguments."""
    env = os.environ | {"PYTHONPATH": "src", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
    run = [sys.executable, *map(str, words)]
    return subprocess.run(run, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout.decode()


def line_of(document, code):
    return next(number for number, line in enumerate(FILES[document].split("\n"), 1) if code in line)


SALE_LOG = f"""\
FAIL: test_sale (test_shop.TestCart.test_sale)
Traceback (most recent call last):
  File "/build/tests/test_shop.py", line {line_of("tests/test_shop.py", "180")}, in test_sale
    self.assertEqual(paid, 180)
AssertionError: 220 != 180
""".encode()
