"""The real amrlib runs a tiny model that has learnt a few answers by heart."""

import json
import shutil

import pytest

from quasiphrase.data.analysis import Utterance
from quasiphrase.errors import ResourceError
from quasiphrase.parsers.amr.choice import load_parser

pytest.importorskip("amrlib")

LONG = "Frost " * 12
ANSWERS = {
    "The ferry sank .": "( sink-01 :ARG1 ( ferry ) )",
    "Bells ring .": "( ring-01 :ARG1 ( bell ) ) ) :time",
    "Mud": ") )",
    LONG: "( frost )",
}
MAX_PIECES = 8
# With a mean loss this low, no word of the answers can be wrong.
LEARNT = 0.01
META = {
    "inference_module": ".parse_xfm.inference",
    "inference_class": "Inference",
    "model_fn": "model.safetensors",
    "kwargs": {"num_beams": 1},
}


def make_tokenizer():
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import PreTrainedTokenizerFast

    words = [
        "<pad>",
        "</s>",
        "<unk>",
        *sorted(set(" ".join([*ANSWERS, *ANSWERS.values()]).split())),
    ]
    core = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>"))
    core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    core.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    return PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    import torch
    from transformers import T5Config, T5ForConditionalGeneration

    tokenizer = make_tokenizer()
    task = {"model_name_or_path": "tiny", "max_in_len": MAX_PIECES, "max_out_len": 16}
    sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2}
    config = T5Config(vocab_size=len(tokenizer), dropout_rate=0, decoder_start_token_id=0, **sizes)
    config.task_specific_params = {"parse_amr": task}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = T5ForConditionalGeneration(config)
    options = {"padding": True, "return_tensors": "pt"}
    inputs = tokenizer(list(ANSWERS), truncation=True, max_length=MAX_PIECES, **options)
    labels = tokenizer(list(ANSWERS.values()), **options).input_ids
    optimiser = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(1000):
        loss = model(inputs.input_ids, inputs.attention_mask, labels=labels).loss
        if loss < LEARNT:
            break
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    folder = tmp_path_factory.mktemp("amrlib")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    (folder / "amrlib_meta.json").write_text(json.dumps(META), encoding="utf-8")
    return folder


def parse(models, folder):
    inputs = models.prepare([Utterance(text, "en") for text in ANSWERS])
    return load_parser(f"amrlib:{folder}").parse(inputs)


def test_graphs_come_in_order_aligned_and_with_repairs_recorded(models, folder):
    sank, mended, failed, cut = parse(models, folder)
    assert (sank.status, sank.graph.concepts) == ("ok", ("sink-01", "ferry"))
    assert sank.graph.spans == ((10, 14), (4, 9))
    assert (mended.status, mended.reason) == ("repaired", "amrlib mended the model's output")
    assert (failed.status, failed.graph) == ("failed", None)
    assert cut.status == "repaired" and f"{MAX_PIECES} word pieces" in cut.reason


@pytest.mark.parametrize(
    ("file", "content", "problem"),
    [
        ("model.safetensors", "spoilt", "cannot load the model"),
        ("amrlib_meta.json", "[", "damaged"),
        ("amrlib_meta.json", '{"inference_module": ".parse_gsii.inference"}', "only parse_xfm"),
    ],
)
def test_an_unusable_model_is_refused(models, folder, tmp_path, file, content, problem):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / file).write_text(content, encoding="utf-8")
    with pytest.raises(ResourceError, match=problem):
        parse(models, copy)
