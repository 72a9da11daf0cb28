"""What every outside service has: a place, a key, settings, and the user's consent."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, get_origin
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, ValidationError, field_validator, model_validator
from pydantic.fields import FieldInfo

from explorer.errors import ExplorerError, InputError, MissingExtraError, first_line, invalid_fields
from explorer.llm.connections import checked_address, is_this_machine
from explorer.llm.keys import checked_key, key_in, stored_key
from explorer.messages import Message, sentences

if TYPE_CHECKING:
    import httpx

TIMEOUT = 20


class ServiceFailure(ExplorerError):
    """An outside service that cannot be reached, or refused."""


class Service(BaseModel):
    """The base of every kind. It never holds a key, and nothing but a test is sent to it unless it is `on`.

    A field whose `title` is a `Message` is a setting: the window shows it, with its `description` as a hint, and
    `--set` takes it. It may be text, a number, a bool, a `Literal` or a tuple, and needs a default.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)

    kind: ClassVar[str]
    title: ClassVar[str]
    key_title: ClassVar[str] = Message("Key")
    key_use: ClassVar[Literal["none", "optional", "required"]] = "optional"
    default_address: ClassVar[str] = ""
    needs: ClassVar[Mapping[str, str]] = {}
    """The extra that brings each module that it imports."""

    name: str = Field(pattern=r"^\w([\w .-]*\w)?$", max_length=60)
    on: bool = False
    url: str = ""
    key_variable: str = Field(default="", pattern=r"^([A-Za-z_][A-Za-z0-9_]*)?$")
    ca_bundle_file: str = ""
    _typed_key: str = PrivateAttr(default="")

    @property
    def sends(self) -> Message:
        """A sentence on what it is given, to which the user agrees. Consent lapses when this or `place` changes."""
        raise NotImplementedError

    def probe(self) -> Message:
        """Try the service with no text of the user's, and say what answered."""
        raise NotImplementedError

    @property
    def address(self) -> str:
        return self.url or self.default_address

    @property
    def place(self) -> str:
        """Where things go. A kind that starts a program gives its command line."""
        return self.address

    @property
    def is_remote(self) -> bool:
        """Whether what is sent leaves this machine. A kind that passes it on from here says so too."""
        return not is_this_machine(urlsplit(self.address).hostname or "")

    @property
    def terms(self) -> Message:
        if self.is_remote:
            return sentences(self.sends, Message("This goes to {place}, and leaves this computer.", place=self.place))
        return sentences(self.sends, Message("This goes to {place}, on this computer.", place=self.place))

    @property
    def account(self) -> str:
        """In the keyring. With the server in it, a key does not follow its service to another address."""
        address = urlsplit(self.address)
        return f"{self.kind} {self.name} " + (f"{address.scheme}://{address.netloc}" if self.address else self.place)

    @classmethod
    def settings(cls) -> dict[str, FieldInfo]:
        return {name: field for name, field in cls.model_fields.items() if field.title}

    @classmethod
    def from_text(cls, setting: str, text: str) -> object:
        """A setting as it is typed: empty is its default, and a list is written with commas."""
        field = cls.model_fields[setting]
        if get_origin(field.annotation) is tuple:
            return tuple(filter(None, re.split(r"\s*,\s*", text.strip())))
        return text.strip() or ("" if field.is_required() else field.default)

    def changed(self, **settings: Any) -> Self:
        """It is turned off if its terms change, and a key variable stays with its server, unless they are given."""
        changed = self.model_validate(self.model_dump() | settings)
        lapsed: dict[str, Any] = {} if changed.terms == self.terms else {"on": False}
        if changed.account != self.account:
            lapsed["key_variable"] = ""
        return changed.model_copy(update={name: value for name, value in lapsed.items() if name not in settings})

    def with_key(self, key: str) -> Self:
        """So that a key can be tried before it is stored."""
        keyed = self.model_copy()
        keyed._typed_key = checked_key(key)
        return keyed

    def key(self) -> str:
        if self.key_use == "none":
            return ""
        key = self._typed_key or (key_in(self.key_variable) if self.key_variable else stored_key(self.account))
        if not key and self.key_use == "required":
            raise InputError("{name} needs a key. Save one, or name the variable that holds it.", name=self.name)
        return key

    def check_installed(self) -> None:
        for module, extra in self.needs.items():
            try:
                found = find_spec(module)
            except ModuleNotFoundError:
                found = None
            if found is None:
                raise MissingExtraError.of(self.title, extra)

    def test(self) -> Message:
        """Raises an `ExplorerError` that says what is wrong."""
        self.check_installed()
        return self.probe()

    @contextmanager
    def client(self, **options: Any) -> Iterator["httpx.Client"]:
        """With the office's proxy and certificates. The network and a strange reply give only a `ServiceFailure`."""
        import httpx
        from socksio import SOCKSError

        from explorer.llm.failures import is_distrust
        from explorer.llm.network import client_for

        address = self.address
        try:
            with client_for(address, self.ca_bundle_file, **{"timeout": TIMEOUT} | options) as client:
                yield client
        except httpx.TimeoutException as error:
            raise ServiceFailure(
                "The server at {address} did not answer in time: it timed out.", address=address
            ) from error
        except (httpx.HTTPError, httpx.InvalidURL, SOCKSError, OSError) as error:
            if is_distrust(error):
                raise ServiceFailure("The certificate of {address} is not trusted.", address=address) from error
            cause = first_line(error)
            raise ServiceFailure("Cannot reach {address}: {cause}", address=address, cause=cause) from error
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise ServiceFailure(
                "The reply from {address} is not that of {title}. Check the address.", address=address, title=self.title
            ) from error

    def accepted(self, response: "httpx.Response") -> "httpx.Response":
        """Raises `ServiceFailure` for any status but a success, with the server's own words."""
        from explorer.llm.failures import words_of

        if response.is_success:
            return response
        address, status, said = self.address, response.status_code, words_of(response.read(), self.key())
        if status in (401, 403):
            fault = Message("The server at {address} refused access ({status}).", address=address, status=status)
        elif response.is_redirect:
            fault = Message(
                "The server at {address} redirects elsewhere ({status}). Give the final address.",
                address=address,
                status=status,
            )
        else:
            fault = Message("The server at {address} failed ({status}).", address=address, status=status)
        raise ServiceFailure(sentences(fault, said and Message("It said: {words}", words=said)))

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        return checked_address(url)

    @model_validator(mode="after")
    def _check_place(self) -> Self:
        if not self.place:
            raise InputError("{name} needs an address.", name=self.name)
        return self

    @model_validator(mode="wrap")
    @classmethod
    def _explain_faults(cls, settings: Any, validate: Callable[[Any], Self]) -> Self:
        try:
            return validate(settings)
        except ValidationError as error:
            raise InputError("The service cannot be used. {faults}", faults=invalid_fields(error)) from None
