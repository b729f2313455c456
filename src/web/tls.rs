//! Which certificates are trusted.

use std::sync::OnceLock;

use rustls::CertificateError;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// Trusts the system's authorities, or Mozilla's on a system that has none.
pub fn system_config() -> TlsConfig {
    static CONFIG: OnceLock<TlsConfig> = OnceLock::new();
    CONFIG.get_or_init(load_config).clone()
}

fn load_config() -> TlsConfig {
    let found = rustls_native_certs::load_native_certs();
    let certificates: Vec<_> = found
        .certs
        .iter()
        .map(|der| Certificate::from_der(der).to_owned())
        .collect();
    let roots = if certificates.is_empty() && found.errors.is_empty() {
        RootCerts::WebPki
    } else {
        RootCerts::new_with_certs(&certificates)
    };
    TlsConfig::builder().root_certs(roots).build()
}

/// Whether a request failed because no trusted authority signed the server's certificate.
pub fn is_unknown_authority(failure: &ureq::Error) -> bool {
    let cause = match failure {
        ureq::Error::Rustls(cause) => Some(cause),
        ureq::Error::Io(cause) => cause.get_ref().and_then(|inner| inner.downcast_ref()),
        _ => None,
    };
    matches!(
        cause,
        Some(rustls::Error::InvalidCertificate(
            CertificateError::UnknownIssuer
        ))
    )
}
