//! PDFs, office files, gzip and archives.

mod archives;
mod office;
mod pdf;
mod pdf_text;
mod samples;
