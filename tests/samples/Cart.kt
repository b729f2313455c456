package shop

import shop.tax.addTax

const val LIMIT = 10

typealias Items = List<String>

/** Holds items. */
@Serializable
data class Cart(val owner: String, size: Int) : Priced {
    private val items = mutableListOf<String>()

    val count: Int
        get() = items.size

    constructor() : this("nobody", 0)

    // Adds one.
    @Synchronized
    fun add(item: String) {
        val before = items.size
        items.add("$item after ${count(before)}")
    }

    override fun total(): Int = addTax(items.size)

    companion object {
        fun empty() = Cart()
    }
}

interface Priced {
    fun total(): Int
}

enum class State {
    OPEN,
    PAID,
}

object Registry {
    fun `find one`() = items.first { it.isOpen }
}

fun <T> List<T>.second(): T = this[1]
