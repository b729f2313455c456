//! PDFs, office files, gzip and archives.

mod pdf;
mod pdf_text;
mod samples;
