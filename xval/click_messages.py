"""Click's own words, which it would otherwise look up in the system's catalogues."""

from click import core, decorators, exceptions, formatting, parser, types

from xval.core.translation import say, to_say

MET_BY_USERS = (
    to_say("Usage:"),
    to_say("Options"),
    to_say("Commands"),
    to_say("Show this message and exit."),
    to_say("Show the version and exit."),
    to_say("Try '{command} {option}' for help."),
    to_say("No such option {name!r}."),
    to_say("No such command {name!r}."),
    to_say("Did you mean {possibility}?"),
    to_say("(Did you mean one of: {possibilities}?)"),
    to_say("Missing argument"),
    to_say("Got unexpected extra argument ({args})"),
    to_say("Got unexpected extra arguments ({args})"),
    to_say("Option {name!r} requires an argument."),
    to_say("Option {name!r} does not take a value."),
    to_say("Invalid value for {param_hint}: {message}"),
    to_say("{value!r} is not one of {choices}."),
    to_say("{value} is not in the range {range}."),
    to_say("{value!r} is not a valid {number_type}."),
    to_say("{name} {filename!r} is a directory."),
    to_say("{name} {filename!r} is not readable."),
    to_say("file"),
)


def translate() -> None:
    for module in (core, decorators, exceptions, formatting, parser, types):
        vars(module).update(_=say, ngettext=lambda one, many, count: say(one if count == 1 else many))
