//! What bytes mean: text, source code, documents and images.
