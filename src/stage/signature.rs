//! The PKCS #7 block that signs a jar (RFC 2315), with a self-signed certificate.
//!
//! The key is no secret and protects nothing: it is made of two Mersenne primes, so that none has to be stored or
//! searched for.

use std::sync::LazyLock;

use num_bigint::BigUint;
use sha2::{Digest as _, Sha256};

use crate::scenario::Signer;

const INTEGER: u8 = 0x02;
const BIT_STRING: u8 = 0x03;
const OCTET_STRING: u8 = 0x04;
const NULL: u8 = 0x05;
const OBJECT_IDENTIFIER: u8 = 0x06;
const UTF8_STRING: u8 = 0x0C;
const UTC_TIME: u8 = 0x17;
const SEQUENCE: u8 = 0x30;
const SET: u8 = 0x31;
const CONTEXT_0: u8 = 0xA0;

const COMMON_NAME: &[u8] = b"\x55\x04\x03";
const SHA_256: &[u8] = b"\x60\x86\x48\x01\x65\x03\x04\x02\x01";
const RSA: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01";
const SHA_256_WITH_RSA: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0b";
const DATA: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x07\x01";
const SIGNED_DATA: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02";

const PUBLIC_EXPONENT: u32 = 65_537;
/// (2^521 - 1)(2^607 - 1) has 1,128 bits.
const MODULUS_BYTES: usize = 141;

struct Key {
    modulus: BigUint,
    private_exponent: BigUint,
}

static KEY: LazyLock<Key> = LazyLock::new(|| {
    let [p, q] = [521_u32, 607].map(|bits| (BigUint::from(1_u8) << bits) - 1_u8);
    let totient = (&p - 1_u8) * (&q - 1_u8);
    let private_exponent = BigUint::from(PUBLIC_EXPONENT).modinv(&totient).expect("the two are coprime");
    Key { modulus: p * q, private_exponent }
});

static CERTIFICATES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| [Signer::One, Signer::Other].map(certificate));

/// The signature of `signer` over `content`, which is not part of it.
pub fn signature_block(signer: Signer, content: &[u8]) -> Vec<u8> {
    let (one, signature) = (der(INTEGER, &[&[1]]), der(OCTET_STRING, &[&sign(content)]));
    let issuer_and_serial = der(SEQUENCE, &[&name(signer), &one]);
    let signer_info = der(SEQUENCE, &[&one, &issuer_and_serial, &algorithm(SHA_256), &algorithm(RSA), &signature]);
    let signed_data = der(
        SEQUENCE,
        &[
            &one,
            &der(SET, &[&algorithm(SHA_256)]),
            &der(SEQUENCE, &[&der(OBJECT_IDENTIFIER, &[DATA])]),
            &der(CONTEXT_0, &[&CERTIFICATES[signer as usize]]),
            &der(SET, &[&signer_info]),
        ],
    );
    der(SEQUENCE, &[&der(OBJECT_IDENTIFIER, &[SIGNED_DATA]), &der(CONTEXT_0, &[&signed_data])])
}

/// X.509, version 1, with serial number 1.
fn certificate(signer: Signer) -> Vec<u8> {
    let modulus = der(INTEGER, &[&[0], &KEY.modulus.to_bytes_be()]);
    let key = der(SEQUENCE, &[&modulus, &der(INTEGER, &[&PUBLIC_EXPONENT.to_be_bytes()[1..]])]);
    let key_info = der(SEQUENCE, &[&algorithm(RSA), &der(BIT_STRING, &[&[0], &key])]);
    let validity = der(SEQUENCE, &[&der(UTC_TIME, &[b"200101000000Z"]), &der(UTC_TIME, &[b"491231000000Z"])]);
    let (serial, method, name) = (der(INTEGER, &[&[1]]), algorithm(SHA_256_WITH_RSA), name(signer));
    let signed = der(SEQUENCE, &[&serial, &method, &name, &validity, &name, &key_info]);
    der(SEQUENCE, &[&signed, &method, &der(BIT_STRING, &[&[0], &sign(&signed)])])
}

/// RSASSA-PKCS1-v1_5 (RFC 8017).
fn sign(content: &[u8]) -> Vec<u8> {
    let digest = der(SEQUENCE, &[&algorithm(SHA_256), &der(OCTET_STRING, &[&Sha256::digest(content)])]);
    let padded = [&[0, 1][..], &vec![0xFF; MODULUS_BYTES - digest.len() - 3], &[0], &digest].concat();
    let signature = BigUint::from_bytes_be(&padded).modpow(&KEY.private_exponent, &KEY.modulus).to_bytes_be();
    [vec![0; MODULUS_BYTES - signature.len()], signature].concat()
}

fn name(signer: Signer) -> Vec<u8> {
    let value = der(UTF8_STRING, &[signer.name().as_bytes()]);
    der(SEQUENCE, &[&der(SET, &[&der(SEQUENCE, &[&der(OBJECT_IDENTIFIER, &[COMMON_NAME]), &value])])])
}

fn algorithm(identifier: &[u8]) -> Vec<u8> {
    der(SEQUENCE, &[&der(OBJECT_IDENTIFIER, &[identifier]), &der(NULL, &[])])
}

fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let header = match (content.len() as u16).to_be_bytes() {
        [0, short @ ..0x80] => vec![tag, short],
        [0, low] => vec![tag, 0x81, low],
        [high, low] => vec![tag, 0x82, high, low],
    };
    [header, content].concat()
}
