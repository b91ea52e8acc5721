//! The bytecode of the few methods that a scenario's classes can have.

use super::pool::{FIELD, INTERFACE_METHOD, METHOD, Pool, words};
use super::{PUBLIC, STATIC};
use crate::scenario::Code;

pub const RETURN: u8 = 0xB1;

fn method(pool: &mut Pool, access: u16, name: &str, descriptor: &str, code: &[Vec<u8>]) -> Vec<u8> {
    let body = pool.code(1, &code.concat(), Vec::new());
    pool.declare(access | STATIC, name, descriptor, vec![body])
}

pub fn methods(code: &Code, this: u16, pool: &mut Pool) -> Vec<Vec<u8>> {
    const ACONST_NULL: u8 = 0x01;
    const ICONST_0: u8 = 0x03;
    const ICONST_1: u8 = 0x04;
    const LDC_W: u8 = 0x13;
    const DUP: u8 = 0x59;
    const IADD: u8 = 0x60;
    const IRETURN: u8 = 0xAC;
    const ARETURN: u8 = 0xB0;
    const GETSTATIC: u8 = 0xB2;
    const PUTSTATIC: u8 = 0xB3;
    const INVOKESTATIC: u8 = 0xB8;
    const INVOKEINTERFACE: u8 = 0xB9;
    const ATHROW: u8 = 0xBF;
    const CHECKCAST: u8 = 0xC0;
    let op = |opcode: u8, index: u16| [vec![opcode], words([index])].concat();
    let taking = |of: &str| format!("(L{};)V", of.replace('.', "/"));
    match code {
        Code::Count => {
            let count = pool.member(FIELD, this, "count", "I");
            let thread = pool.class("java.lang.Thread");
            let current = pool.member(METHOD, thread, "currentThread", "()Ljava/lang/Thread;");
            // The initialiser tells the driver that it ran: the driver's threads are Flushable.
            let listener = pool.class("java.io.Flushable");
            let tell = pool.member(INTERFACE_METHOD, listener, "flush", "()V");
            let initialiser = [
                vec![ICONST_0],
                op(PUTSTATIC, count),
                op(INVOKESTATIC, current),
                op(CHECKCAST, listener),
                op(INVOKEINTERFACE, tell),
                vec![1, 0, RETURN],
            ];
            let run = [op(GETSTATIC, count), vec![ICONST_1, IADD, DUP], op(PUTSTATIC, count), vec![IRETURN]];
            vec![method(pool, 0, "<clinit>", "()V", &initialiser), method(pool, PUBLIC, "run", "()I", &run)]
        }
        Code::Fail => {
            let initialiser = method(pool, 0, "<clinit>", "()V", &[vec![ACONST_NULL, ATHROW]]);
            vec![initialiser, method(pool, PUBLIC, "run", "()V", &[vec![RETURN]])]
        }
        Code::Refer(name) => {
            let run = [op(LDC_W, pool.class(name)), vec![ARETURN]];
            vec![method(pool, PUBLIC, "run", "()Ljava/lang/Object;", &run)]
        }
        Code::Call(name) => {
            let callee = pool.class(name);
            let run = [op(INVOKESTATIC, pool.member(METHOD, callee, "hidden", "()V")), vec![RETURN]];
            vec![method(pool, PUBLIC, "run", "()V", &run)]
        }
        Code::Pass { to, of } => {
            let callee = pool.class(to);
            let take = pool.member(METHOD, callee, "take", &taking(of));
            vec![method(pool, PUBLIC, "run", "()V", &[vec![ACONST_NULL], op(INVOKESTATIC, take), vec![RETURN]])]
        }
        Code::Offer(of) => {
            vec![
                method(pool, 0, "hidden", "()V", &[vec![RETURN]]),
                method(pool, PUBLIC, "take", &taking(of), &[vec![RETURN]]),
            ]
        }
    }
}
