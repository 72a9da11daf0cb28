"""A Telegram bot that answers from one workspace."""

from explorer.bot.serving import TelegramBot

__all__ = ["TelegramBot"]
