"""The BiLSTM-CRF: training, decoding and prediction."""
