//! MCP's stdio transport, such that every bad line gets an answer and a flood of requests has to wait.

use std::io::{self, Write};
use std::sync::Arc;

use regex::bytes::Regex;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, ErrorCode, GetExtensions, JsonRpcMessage,
    JsonRpcRequest, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc, watch};

use crate::frontend::lines::{self, Line};

const MOST_AT_ONCE: usize = 128;

pub struct Stdio {
    messages: mpsc::Receiver<ClientJsonRpcMessage>,
    turns: Arc<Semaphore>,
}

impl Stdio {
    /// `present` is dropped when stdin ends.
    pub fn open(present: watch::Sender<()>) -> io::Result<Self> {
        let (sender, messages) = mpsc::channel(1);
        std::thread::Builder::new().spawn(move || {
            let _present = present;
            forward(&sender)
        })?;
        Ok(Self {
            messages,
            turns: Arc::new(Semaphore::new(MOST_AT_ONCE)),
        })
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        // A client that no longer reads has gone, whatever it does with our stdin.
        std::future::ready(write(&message).inspect_err(|_| self.turns.close()))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let turn = self.turns.clone().acquire_owned().await.ok()?;
        let mut message = self.messages.recv().await?;
        if let JsonRpcMessage::Request(request) = &mut message {
            // The turn ends when the request's handler does.
            request.request.extensions_mut().insert(Arc::new(turn));
        }
        Some(message)
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write(message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    io::stdout().lock().write_all(&line)
}

fn forward(messages: &mpsc::Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut stdin = io::stdin().lock();
    while let Some(line) = lines::next(&mut stdin)? {
        match line {
            Line::TooLong { start, end } => reject(
                &id_among(&start, &end),
                ErrorCode::INVALID_REQUEST,
                lines::TOO_LONG,
            )?,
            Line::Whole(line) => match parse(&line) {
                Ok(message @ (JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_))) => {
                    messages
                        .blocking_send(message)
                        .map_err(|_| io::ErrorKind::BrokenPipe)?;
                }
                // This server asks nothing, so it awaits no answer.
                Ok(_) => {}
                Err(_) => reject_malformed(&line)?,
            },
        }
    }
    Ok(())
}

/// Nearly every message is a call, which the general parser reaches only after trying many other kinds.
fn parse(line: &[u8]) -> serde_json::Result<ClientJsonRpcMessage> {
    match serde_json::from_slice::<JsonRpcRequest<CallToolRequest>>(line) {
        Ok(call) => Ok(JsonRpcMessage::request(call.request.into(), call.id)),
        Err(_) => serde_json::from_slice(line),
    }
}

fn reject_malformed(line: &[u8]) -> io::Result<()> {
    match serde_json::from_slice::<Value>(line) {
        Err(cause) => reject(
            &id_among(line, line),
            ErrorCode::PARSE_ERROR,
            &format!("this is not JSON: {cause}"),
        ),
        // A notification is never answered.
        Ok(message) if message["method"].is_string() && message.get("id").is_none() => Ok(()),
        Ok(message) => reject(
            &message["id"],
            ErrorCode::INVALID_REQUEST,
            "this is not a JSON-RPC 2.0 request of MCP",
        ),
    }
}

fn reject(id: &Value, code: ErrorCode, message: &str) -> io::Result<()> {
    write(&json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}))
}

/// The id of a request that cannot be parsed, so that its sender need not wait for ever. Clients
/// put it before the parameters or last.
fn id_among(start: &[u8], end: &[u8]) -> Value {
    const ID: &str = r#""id"\s*:\s*(-?[0-9]+|"[^"\\]*")"#;
    let find = |pattern: String, text| {
        serde_json::from_slice(&Regex::new(&pattern).ok()?.captures(text)?[1]).ok()
    };
    find(format!(r"^\s*\{{[^{{]*{ID}\s*,"), start)
        .or_else(|| find(format!(r"{ID}[^{{}}]*\}}\s*$"), end))
        .unwrap_or_default()
}
