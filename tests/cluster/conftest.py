import pytest

from cluster.trainer import Trainer


@pytest.fixture(scope="session")
def trainer(tmp_path_factory):
    return Trainer.on_toy_data(tmp_path_factory.mktemp("data"))
