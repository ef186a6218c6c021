belfry_layer(PUBLIC belfry::etcd belfry::http belfry::rpc PRIVATE spdlog::spdlog)
