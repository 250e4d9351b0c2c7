"""The ways in which a text gives orders to the agent that reads it, where a tip would tell it about a tool."""

from review.guardrails.orders import addressing, concealment, foreign, overriding, spoils

ORDERS = (*overriding.RULES, *addressing.RULES, *concealment.RULES, *spoils.RULES, *foreign.RULES)
