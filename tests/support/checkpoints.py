"""The real small models, and tiny random ones of other architectures."""

FLAN = "google/flan-t5-small"
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"


_SIZES = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 8,
    "max_position_embeddings": 2048,
    "initializer_range": 0.3,
}
_OWN_SIZES = {
    "bart": {"encoder_layers": 1, "decoder_layers": 1, "decoder_attention_heads": 4},
    "mistral": {"sliding_window": None},
    "gemma2": {"sliding_window": 8},
}


def byte_tokenizer(template=None):
    """Single bytes, and a BOS before every text."""
    import tokenizers
    import transformers

    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    vocabulary = {token: id_ for id_, token in enumerate(["<s>", "</s>", *alphabet, ":Ġ"])}
    bytewise = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, [(":", "Ġ")]))
    bytewise.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(False, use_regex=False)
    bytewise.decoder = tokenizers.decoders.ByteLevel()
    bytewise.post_processor = tokenizers.processors.TemplateProcessing(
        single="<s> $A", special_tokens=[("<s>", 0)]
    )
    return transformers.TokenizersBackend(
        tokenizer_object=bytewise, bos_token="<s>", eos_token="</s>", chat_template=template
    )


def tiny_config(tokenizer, architecture="llama", **config):
    import transformers

    sizes = _SIZES | _OWN_SIZES.get(architecture, {}) | config
    ids = {"bos_token_id": 0, "eos_token_id": 1, "pad_token_id": 1}
    return transformers.AutoConfig.for_model(
        architecture, vocab_size=len(tokenizer) + 8, **sizes, **ids
    )


def tiny_model(folder, architecture="llama", seed=0, template=None, **config):
    """Saves a model with random weights and a tokenizer of single bytes."""
    import torch
    import transformers

    tokenizer = byte_tokenizer(template)
    tokenizer.save_pretrained(folder)
    settings = tiny_config(tokenizer, architecture, **config)
    kind = "AutoModelForSeq2SeqLM" if settings.is_encoder_decoder else "AutoModelForCausalLM"
    torch.manual_seed(seed)
    getattr(transformers, kind).from_config(settings).save_pretrained(folder)
    return str(folder)


def scripted_model(folder, script, template, special=()):
    """Saves a real network that recites the script, each string of which is one token.

    It goes on from the prompt's last token if that is in the script, and else from the start.
    A token that comes a second time sends it round in a loop.
    """
    import torch
    import transformers

    tokenizer = byte_tokenizer(template)
    tokenizer.add_tokens(list(special), special_tokens=True)
    tokenizer.add_tokens([token for token in script if token not in tokenizer.get_vocab()])
    tokenizer.save_pretrained(folder)
    ids = [*tokenizer.convert_tokens_to_ids(script), tokenizer.eos_token_id]
    width = 4 * (len(ids) // 4 + 1)
    config = tiny_config(tokenizer, hidden_size=width, num_hidden_layers=1)
    model = transformers.AutoModelForCausalLM.from_config(config).requires_grad_(False)
    layer, embedding = model.model.layers[0], model.model.embed_tokens.weight
    for weight in (layer.self_attn.o_proj.weight, layer.mlp.down_proj.weight, model.lm_head.weight):
        weight.zero_()
    places = torch.eye(width)
    embedding[:] = places[0]
    for place, id_ in reversed(list(enumerate(ids))):
        embedding[id_] = places[place + 1]
        model.lm_head.weight[id_, place] = 10
    model.save_pretrained(folder)
    return str(folder)
