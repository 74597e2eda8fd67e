from dataclasses import dataclass

USER_TYPES = ("admin", "user", "guest")


@dataclass
class User:
    age: int
    user_type: str


def register(age: int, user_type: str) -> User:
    if not 18 <= age <= 120:
        raise ValueError(f"age {age} is out of range")
    if user_type not in USER_TYPES:
        raise ValueError("unknown user type")
    return User(age, user_type)
