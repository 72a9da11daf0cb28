"""An MCP server whose tools the agent may use: a program to start, or a streamable HTTP address."""

import os
import shlex
from collections.abc import Mapping
from typing import ClassVar, Self

from pydantic import Field, model_validator

from explorer.errors import InputError
from explorer.messages import Message, sentences
from explorer.services.service import Service


class McpServer(Service):
    kind = "mcp"
    title = Message("Tools for the agent (MCP server)")
    needs: ClassVar[Mapping[str, str]] = {"mcp": "mcp"}

    command: str = Field(
        default="", title=Message("Command"), description=Message("In place of an address: a program and its arguments")
    )
    environment: tuple[str, ...] = Field(
        default=(), title=Message("Variables"), description=Message("Names of environment variables for the program")
    )
    key_as: str = Field(
        default="",
        pattern=r"^([A-Za-z_][A-Za-z0-9_]*)?$",
        title=Message("Pass the key as"),
        description=Message("The variable in which the program expects its key"),
    )
    tools: tuple[str, ...] = Field(
        default=(), title=Message("Tools to offer"), description=Message("All, unless some are named")
    )
    allowed: tuple[str, ...] = Field(
        default=(), title=Message("Run without asking"), description=Message("Names of tools. Others need a yes")
    )
    timeout: float = Field(
        default=60, gt=0, title=Message("Timeout"), description=Message("Seconds for the start, and for each call")
    )

    @property
    def sends(self) -> Message:
        return sentences(
            Message(
                "The agent may call its tools, with arguments that the model writes from your question, "
                "the chat and the passages that it has read."
            ),
            Message("Each call needs your yes, except those of: {tools}.", tools=self.allowed)
            if self.allowed
            else Message("Each call needs your yes."),
        )

    @property
    def terms(self) -> Message:
        if not self.command:
            return super().terms
        return sentences(
            self.sends,
            Message(
                "This program runs with your rights, and may pass on what it gets: {command}", command=self.command
            ),
        )

    @property
    def place(self) -> str:
        return self.command or self.url

    @property
    def is_remote(self) -> bool:
        return not self.command and super().is_remote

    @property
    def words(self) -> list[str]:
        """Of the command, which no shell reads. Quotes group words, and a backslash is part of a Windows path."""
        lexer = shlex.shlex(self.command, posix=True)
        lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
        return [os.path.expanduser(word) for word in lexer]  # noqa: PTH111

    def probe(self) -> Message:
        from explorer.services.mcp_client import connected

        with connected([self]) as [link]:
            names = [tool.name for tool in link.tools()]
        if unknown := sorted({*self.tools, *self.allowed} - set(names)):
            raise InputError("There is no tool {name}. The tools are: {known}.", name=unknown[0], known=names)
        return Message("It answered. Its tools: {tools}.", tools=names) if names else Message("It offers no tools.")

    @model_validator(mode="after")
    def _check_place(self) -> Self:
        if bool(self.url) == bool(self.command.strip()):
            raise InputError("Give either the server's address or the command that starts it.")
        if any(not name.isidentifier() for name in self.environment):
            raise InputError("Give only the names of the variables. Their values are taken from the environment.")
        try:
            self.words  # noqa: B018
        except ValueError:
            raise InputError("A quotation mark in the command is not closed.") from None
        return self


KIND = McpServer
