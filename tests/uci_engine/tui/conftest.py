import pytest


@pytest.fixture
def profile(profile):
    """Two people at one keyboard."""
    profile.change_settings(mode="two")
    return profile
