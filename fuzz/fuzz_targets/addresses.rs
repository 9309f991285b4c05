//! Addresses of providers, configurations and resources.
#![no_main]

use tflab::terraform::address::{ConfigAddress, Provider, ProviderRef, split_module, without_keys};
use tflab::terraform::dialect::Flavor;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(provider) = Provider::parse(text, Flavor::Tofu) {
        assert_eq!(provider.on_host(provider.host()), provider);
        assert_eq!(Provider::parse(provider.as_str(), Flavor::Terraform), Ok(provider));
    }
    if let Some(reference) = ProviderRef::parse(text) {
        assert_eq!(ProviderRef::parse(&reference.to_string()), Some(reference));
    }
    if let Some(address) = ConfigAddress::parse(text) {
        assert_eq!(ConfigAddress::parse(&address.to_string()), Some(address));
    }
    let plain = without_keys(text);
    let (module, rest) = split_module(&plain);
    assert!(plain.starts_with(module) && plain.ends_with(rest));
});
