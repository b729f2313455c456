import Foundation

let limit = 10

typealias Items = [String]

/// Holds items.
@MainActor
public final class Cart: Priced {
    private var items: Items = []

    var count: Int {
        let all = items
        return all.count
    }

    init(items: Items) {
        self.items = items
    }

    deinit {}

    // Adds one.
    @discardableResult
    func add(_ item: String) -> Int {
        let before = items.count
        items.append("\(item) after \(format(before))")
        return before
    }

    subscript(index: Int) -> String { items[index] }
}

protocol Priced {
    associatedtype Money
    var count: Int { get }
    func total() -> Int
}

enum State {
    case open, held
    case paid(Int)
}

struct Line {
    static func == (a: Line, b: Line) -> Bool { true }
}

extension Cart.Inner {
    func total() -> Int { items.map { $0.count }.count }
}
