package io.verbena.ucx;

/**
 * Offsets and constants of {@code ucp.h}, under its own names. They are the same in every version:
 * structs only grow at the end, and begin with a mask of the fields that are set.
 */
final class Layout {
  /** Room for any struct of parameters. */
  static final int STRUCT_BYTES = 128;

  // ucp_request_param_t
  static final int REQUEST_FLAGS = 4;
  static final int REQUEST_MEMH = 64;
  static final int UCP_OP_ATTR_FIELD_FLAGS = 1 << 4;
  static final int UCP_OP_ATTR_FIELD_MEMORY_TYPE = 1 << 6;
  static final int UCP_OP_ATTR_FIELD_MEMH = 1 << 8;
  static final int UCP_AM_SEND_FLAG_EAGER = 1 << 1;
  static final int UCP_EP_CLOSE_FLAG_FORCE = 1;

  // ucp_am_handler_param_t
  static final int HANDLER_ID = 8;
  static final int HANDLER_FLAGS = 12;
  static final int HANDLER_CB = 16;
  static final int UCP_AM_HANDLER_PARAM_FIELD_ID = 1;
  static final int UCP_AM_HANDLER_PARAM_FIELD_FLAGS = 1 << 1;
  static final int UCP_AM_HANDLER_PARAM_FIELD_CB = 1 << 2;
  static final int UCP_AM_FLAG_WHOLE_MSG = 1;

  // The first word of ucp_am_recv_param_t
  static final int UCP_AM_RECV_ATTR_FLAG_DATA = 1 << 16;
  static final int UCP_AM_RECV_ATTR_FLAG_RNDV = 1 << 17;

  // ucp_ep_params_t
  static final int ENDPOINT_ADDRESS = 8;
  static final int ENDPOINT_ERR_MODE = 16;
  static final int ENDPOINT_ERR_HANDLER = 24;
  static final int UCP_EP_PARAM_FIELD_REMOTE_ADDRESS = 1;
  static final int UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE = 1 << 1;
  static final int UCP_EP_PARAM_FIELD_ERR_HANDLER = 1 << 2;
  static final int UCP_ERR_HANDLING_MODE_PEER = 1;

  // ucp_mem_map_params_t
  static final int MAP_ADDRESS = 8;
  static final int MAP_LENGTH = 16;
  static final int MAP_PROT = 28;
  static final int UCP_MEM_MAP_PARAM_FIELD_ADDRESS = 1;
  static final int UCP_MEM_MAP_PARAM_FIELD_LENGTH = 1 << 1;
  static final int UCP_MEM_MAP_PARAM_FIELD_PROT = 1 << 3;
  static final int UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE = 1 << 4;
  static final int UCP_MEM_MAP_PROT_LOCAL_READ = 1;
  static final int UCP_MEM_MAP_PROT_LOCAL_WRITE = 1 << 1;
  static final int UCP_MEM_MAP_PROT_REMOTE_READ = 1 << 8;
  static final int UCP_MEM_MAP_PROT_REMOTE_WRITE = 1 << 9;

  // ucs_thread_mode_t
  static final int UCS_THREAD_MODE_SERIALIZED = 1;

  private Layout() {}
}
