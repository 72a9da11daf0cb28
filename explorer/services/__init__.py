"""Outside services other than LLMs. Each is off until the user has agreed to what goes where."""

from explorer.services.saved import Services
from explorer.services.service import Service, ServiceFailure

__all__ = ["Service", "ServiceFailure", "Services"]
