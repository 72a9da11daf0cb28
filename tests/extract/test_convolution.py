import natasha
import numpy as np

from explorer.lang.ru.convolution import Encoder
from explorer.lang.ru.models import embedding


def test_the_encoder_gives_what_the_library_gives():
    network = natasha.NewsMorphTagger(embedding()).infer
    (batch,) = network.encoder([["Анна", "живёт", "в", "Твери", "."], ["Да"], ["в", "Твери", "В", "твери"]])
    expected = network.model.encoder(network.model.emb(batch.word_id, batch.shape_id), batch.pad_mask)
    found = Encoder(network.model)((batch.word_id, batch.shape_id), batch.pad_mask)
    assert np.abs(expected).max() > 1
    np.testing.assert_allclose(found, expected, atol=1e-3)
